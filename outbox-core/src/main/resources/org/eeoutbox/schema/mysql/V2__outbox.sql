-- The PostgreSQL script describes the changes. As in V1, each statement may be run again, and the last sets the version.

CREATE TABLE IF NOT EXISTS outbox_broker (
    transport     VARCHAR(256) PRIMARY KEY,
    url           TEXT NOT NULL,
    broker_id     TEXT,
    node          TEXT NOT NULL,
    challenged_at DATETIME(6),
    resumes       BIGINT NOT NULL DEFAULT 0,
    clustered     BOOLEAN DEFAULT FALSE NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS outbox_selector (
    transport   VARCHAR(256) NOT NULL,
    destination VARCHAR(410) NOT NULL,
    slot        INTEGER NOT NULL,
    selector    TEXT NOT NULL,
    PRIMARY KEY (transport, destination, slot)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS outbox_trouble (
    node    VARCHAR(256) NOT NULL,
    slot    INTEGER NOT NULL,
    duty    TEXT NOT NULL,
    reason  TEXT NOT NULL,
    since   DATETIME(6) NOT NULL,
    seen_at DATETIME(6) NOT NULL,
    PRIMARY KEY (node, slot)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS outbox_restore (
    resumes_after BIGINT PRIMARY KEY,
    last_kept     BIGINT NOT NULL,
    storage       TEXT NOT NULL,
    noticed_at    DATETIME(6) NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS outbox_queue (
    transport   VARCHAR(256) NOT NULL,
    destination VARCHAR(410) NOT NULL,
    messages    BIGINT NOT NULL,
    consumers   INTEGER NOT NULL,
    seen_at     DATETIME(6) NOT NULL,
    PRIMARY KEY (transport, destination)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

-- Room for a lane's name.
ALTER TABLE outbox_lane MODIFY topic VARCHAR(500) NOT NULL;
ALTER TABLE outbox_held MODIFY topic VARCHAR(500) NOT NULL;
ALTER TABLE outbox_passed MODIFY topic VARCHAR(500) NOT NULL;
ALTER TABLE outbox_purged MODIFY topic VARCHAR(500) NOT NULL;

-- MySQL has no ADD COLUMN IF NOT EXISTS.
SET @outbox_change = IF(EXISTS (SELECT 1 FROM information_schema.columns
        WHERE table_schema = DATABASE() AND table_name = 'outbox_lane' AND column_name = 'may_drop'), 'DO 0',
    'ALTER TABLE outbox_lane ADD may_drop BOOLEAN NOT NULL DEFAULT FALSE, ADD route_owner TEXT, ADD turned_at DATETIME(6),
        ADD log_topic VARCHAR(201), ADD consumer VARCHAR(256), ADD handled_types MEDIUMTEXT, ADD message_format VARCHAR(20),
        ADD start_position BIGINT NOT NULL DEFAULT 0, ADD resume_at MEDIUMTEXT, ADD INDEX outbox_lane_retry (retry_at)');
PREPARE outbox_change FROM @outbox_change;
EXECUTE outbox_change;
SET @outbox_change = IF(EXISTS (SELECT 1 FROM information_schema.columns
        WHERE table_schema = DATABASE() AND table_name = 'outbox_token' AND column_name = 'trusted_through'), 'DO 0',
    'ALTER TABLE outbox_token ADD trusted_through BIGINT');
PREPARE outbox_change FROM @outbox_change;
EXECUTE outbox_change;
SET @outbox_change = IF(EXISTS (SELECT 1 FROM information_schema.columns
        WHERE table_schema = DATABASE() AND table_name = 'outbox_held' AND column_name = 'target'), 'DO 0',
    'ALTER TABLE outbox_held ADD target VARCHAR(270) NOT NULL DEFAULT '''', DROP PRIMARY KEY, ADD PRIMARY KEY (log_position, target)');
PREPARE outbox_change FROM @outbox_change;
EXECUTE outbox_change;
SET @outbox_change = IF(EXISTS (SELECT 1 FROM information_schema.columns
        WHERE table_schema = DATABASE() AND table_name = 'outbox_resolved' AND column_name = 'target'), 'DO 0',
    'ALTER TABLE outbox_resolved ADD target VARCHAR(270) NOT NULL DEFAULT '''', DROP PRIMARY KEY, ADD PRIMARY KEY (log_position, target)');
PREPARE outbox_change FROM @outbox_change;
EXECUTE outbox_change;
SET @outbox_change = IF(EXISTS (SELECT 1 FROM information_schema.columns
        WHERE table_schema = DATABASE() AND table_name = 'outbox_attempt' AND column_name = 'target'), 'DO 0',
    'ALTER TABLE outbox_attempt ADD target VARCHAR(270) NOT NULL DEFAULT ''''');
PREPARE outbox_change FROM @outbox_change;
EXECUTE outbox_change;
SET @outbox_change = IF(EXISTS (SELECT 1 FROM information_schema.columns
        WHERE table_schema = DATABASE() AND table_name = 'outbox_log' AND column_name = 'origin'), 'DO 0',
    'ALTER TABLE outbox_log ADD origin VARCHAR(270)');
PREPARE outbox_change FROM @outbox_change;
EXECUTE outbox_change;
SET @outbox_change = IF(EXISTS (SELECT 1 FROM information_schema.statistics
        WHERE table_schema = DATABASE() AND table_name = 'outbox_pending' AND index_name = 'outbox_pending_scheduled'), 'DO 0',
    'CREATE INDEX outbox_pending_scheduled ON outbox_pending (event_id)');
PREPARE outbox_change FROM @outbox_change;
EXECUTE outbox_change;
DEALLOCATE PREPARE outbox_change;
SET @outbox_change = NULL;

UPDATE outbox_head SET schema_version = 2 WHERE id = 1 AND schema_version = 1;
