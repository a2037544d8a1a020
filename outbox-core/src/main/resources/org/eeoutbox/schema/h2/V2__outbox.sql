-- The PostgreSQL script describes the changes. As in V1, each statement may be run again, and the last sets the version.

CREATE TABLE IF NOT EXISTS outbox_broker (
    transport     VARCHAR PRIMARY KEY,
    url           VARCHAR NOT NULL,
    broker_id     VARCHAR,
    node          VARCHAR NOT NULL,
    challenged_at TIMESTAMP WITH TIME ZONE,
    resumes       BIGINT DEFAULT 0 NOT NULL,
    clustered     BOOLEAN DEFAULT FALSE NOT NULL
);

CREATE TABLE IF NOT EXISTS outbox_selector (
    transport   VARCHAR NOT NULL,
    destination VARCHAR NOT NULL,
    slot        INTEGER NOT NULL,
    selector    VARCHAR NOT NULL,
    PRIMARY KEY (transport, destination, slot)
);

CREATE TABLE IF NOT EXISTS outbox_trouble (
    node    VARCHAR NOT NULL,
    slot    INTEGER NOT NULL,
    duty    VARCHAR NOT NULL,
    reason  VARCHAR NOT NULL,
    since   TIMESTAMP WITH TIME ZONE NOT NULL,
    seen_at TIMESTAMP WITH TIME ZONE NOT NULL,
    PRIMARY KEY (node, slot)
);

CREATE TABLE IF NOT EXISTS outbox_restore (
    resumes_after BIGINT PRIMARY KEY,
    last_kept     BIGINT NOT NULL,
    storage       VARCHAR NOT NULL,
    noticed_at    TIMESTAMP WITH TIME ZONE NOT NULL
);

ALTER TABLE outbox_lane ADD IF NOT EXISTS may_drop BOOLEAN DEFAULT FALSE NOT NULL;
ALTER TABLE outbox_lane ADD IF NOT EXISTS route_owner VARCHAR;
ALTER TABLE outbox_lane ADD IF NOT EXISTS turned_at TIMESTAMP WITH TIME ZONE;
CREATE INDEX IF NOT EXISTS outbox_lane_retry ON outbox_lane (retry_at);
ALTER TABLE outbox_token ADD IF NOT EXISTS trusted_through BIGINT;

UPDATE outbox_head SET schema_version = 2 WHERE schema_version = 1;
