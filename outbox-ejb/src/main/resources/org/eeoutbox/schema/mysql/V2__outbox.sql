-- The PostgreSQL script describes the changes. As in V1, each statement may be run again, and the last sets the version.

CREATE TABLE IF NOT EXISTS outbox_broker (
    transport     VARCHAR(256) PRIMARY KEY,
    url           TEXT NOT NULL,
    broker_id     TEXT,
    node          TEXT NOT NULL,
    challenged_at DATETIME(6),
    resumes       BIGINT NOT NULL DEFAULT 0
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

UPDATE outbox_head SET schema_version = 2 WHERE id = 1 AND schema_version = 1;
