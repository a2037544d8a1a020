-- The PostgreSQL script describes the changes. As in V1, each statement may be run again, and the last sets the version.

CREATE TABLE IF NOT EXISTS outbox_broker (
    transport     VARCHAR PRIMARY KEY,
    url           VARCHAR NOT NULL,
    broker_id     VARCHAR,
    node          VARCHAR NOT NULL,
    challenged_at TIMESTAMP WITH TIME ZONE,
    resumes       BIGINT DEFAULT 0 NOT NULL
);

UPDATE outbox_head SET schema_version = 2 WHERE schema_version = 1;
