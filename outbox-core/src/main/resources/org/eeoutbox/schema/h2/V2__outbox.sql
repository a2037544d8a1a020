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

CREATE TABLE IF NOT EXISTS outbox_queue (
    transport   VARCHAR NOT NULL,
    destination VARCHAR NOT NULL,
    messages    BIGINT NOT NULL,
    consumers   INTEGER NOT NULL,
    seen_at     TIMESTAMP WITH TIME ZONE NOT NULL,
    PRIMARY KEY (transport, destination)
);

ALTER TABLE outbox_lane ADD IF NOT EXISTS may_drop BOOLEAN DEFAULT FALSE NOT NULL;
ALTER TABLE outbox_lane ADD IF NOT EXISTS message_format VARCHAR;
ALTER TABLE outbox_lane ADD IF NOT EXISTS route_owner VARCHAR;
ALTER TABLE outbox_lane ADD IF NOT EXISTS turned_at TIMESTAMP WITH TIME ZONE;
ALTER TABLE outbox_lane ADD IF NOT EXISTS log_topic VARCHAR;
ALTER TABLE outbox_lane ADD IF NOT EXISTS consumer VARCHAR;
ALTER TABLE outbox_lane ADD IF NOT EXISTS handled_types VARCHAR;
ALTER TABLE outbox_lane ADD IF NOT EXISTS start_position BIGINT DEFAULT 0 NOT NULL;
ALTER TABLE outbox_lane ADD IF NOT EXISTS resume_at VARCHAR;
CREATE INDEX IF NOT EXISTS outbox_lane_retry ON outbox_lane (retry_at);
ALTER TABLE outbox_token ADD IF NOT EXISTS trusted_through BIGINT;

-- The old key goes first, since H2 stores the rows by it until adding a column copies the table.
EXECUTE IMMEDIATE COALESCE((SELECT 'ALTER TABLE outbox_held DROP PRIMARY KEY' FROM information_schema.table_constraints
    WHERE table_schema = CURRENT_SCHEMA AND UPPER(table_name) = 'OUTBOX_HELD' AND constraint_type = 'PRIMARY KEY'
      AND UPPER(constraint_name) <> 'OUTBOX_HELD_ONCE'), 'COMMIT');
ALTER TABLE outbox_held ADD IF NOT EXISTS target VARCHAR DEFAULT '' NOT NULL;
ALTER TABLE outbox_held ADD CONSTRAINT IF NOT EXISTS outbox_held_once PRIMARY KEY (log_position, target);
EXECUTE IMMEDIATE COALESCE((SELECT 'ALTER TABLE outbox_resolved DROP PRIMARY KEY' FROM information_schema.table_constraints
    WHERE table_schema = CURRENT_SCHEMA AND UPPER(table_name) = 'OUTBOX_RESOLVED' AND constraint_type = 'PRIMARY KEY'
      AND UPPER(constraint_name) <> 'OUTBOX_RESOLVED_ONCE'), 'COMMIT');
ALTER TABLE outbox_resolved ADD IF NOT EXISTS target VARCHAR DEFAULT '' NOT NULL;
ALTER TABLE outbox_resolved ADD CONSTRAINT IF NOT EXISTS outbox_resolved_once PRIMARY KEY (log_position, target);
ALTER TABLE outbox_attempt ADD IF NOT EXISTS target VARCHAR DEFAULT '' NOT NULL;
ALTER TABLE outbox_log ADD IF NOT EXISTS origin VARCHAR;

UPDATE outbox_head SET schema_version = 2 WHERE schema_version = 1;
