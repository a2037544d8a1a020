-- For MariaDB and MySQL. The PostgreSQL script describes the tables. Each statement commits by itself, so each may be
-- run again, and the last one marks the schema as complete.
-- Times are in UTC. The collations compare exactly, also in case and trailing spaces; each database knows one of them.

-- A column is one longer than its check, so that a value is refused even where the SQL mode would cut it.
CREATE TABLE IF NOT EXISTS outbox_pending (
    seq             BIGINT AUTO_INCREMENT PRIMARY KEY,
    event_id        VARCHAR(37) CHARACTER SET ascii COLLATE ascii_general_ci NOT NULL DEFAULT (UUID()),
    topic           VARCHAR(201) NOT NULL,
    event_type      VARCHAR(256) NOT NULL,
    event_key       VARCHAR(256),
    tenant          VARCHAR(256),
    source          VARCHAR(256) NOT NULL DEFAULT '/sql',
    payload_version VARCHAR(256),
    traceparent     VARCHAR(256),
    content_type    VARCHAR(256) NOT NULL DEFAULT 'application/json',
    headers         LONGTEXT,
    payload         LONGTEXT,
    payload_bytes   LONGBLOB,
    -- In the producer's own time zone, as its NOW() is.
    due_at          TIMESTAMP(6) NULL DEFAULT NULL,
    due_epoch_ms    BIGINT DEFAULT (CEILING(UNIX_TIMESTAMP(due_at) * 1000)),
    created_at      DATETIME(6) NOT NULL DEFAULT (UTC_TIMESTAMP(6)),
    erased_at       DATETIME(6),
    wait_until      DATETIME(6) AS (NULLIF(GREATEST(created_at,
                        TIMESTAMP '1970-01-01 00:00:00' + INTERVAL due_epoch_ms * 1000 MICROSECOND), created_at)) STORED,
    size_bytes      INTEGER AS (COALESCE(OCTET_LENGTH(payload), 0)
                        + COALESCE(OCTET_LENGTH(payload_bytes), 0) + COALESCE(OCTET_LENGTH(headers), 0)) STORED,
    CONSTRAINT outbox_event_id_is_uuid CHECK (
        CHAR_LENGTH(event_id) = 36 AND event_id REGEXP '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$'),
    CONSTRAINT outbox_topic_length CHECK (CHAR_LENGTH(topic) <= 200),
    CONSTRAINT outbox_event_type_length CHECK (CHAR_LENGTH(event_type) <= 255),
    CONSTRAINT outbox_event_key_length CHECK (CHAR_LENGTH(event_key) <= 255),
    CONSTRAINT outbox_tenant_length CHECK (CHAR_LENGTH(tenant) <= 255),
    CONSTRAINT outbox_source_length CHECK (CHAR_LENGTH(source) <= 255),
    CONSTRAINT outbox_payload_version_length CHECK (CHAR_LENGTH(payload_version) <= 255),
    CONSTRAINT outbox_traceparent_length CHECK (CHAR_LENGTH(traceparent) <= 255),
    CONSTRAINT outbox_content_type_length CHECK (CHAR_LENGTH(content_type) <= 255),
    CONSTRAINT outbox_pending_at_most_16_mib CHECK (size_bytes <= 16777216),
    CONSTRAINT outbox_pending_due_at_in_range CHECK (due_at IS NULL OR COALESCE(due_epoch_ms, 0) > 0),
    INDEX outbox_pending_due (wait_until, seq)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS outbox_head (
    id             INTEGER PRIMARY KEY CHECK (id = 1),
    last_position  BIGINT NOT NULL,
    schema_version INTEGER NOT NULL,
    usable_from    INTEGER NOT NULL,
    logged_at      DATETIME(6) NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS outbox_log (
    log_position    BIGINT PRIMARY KEY,
    event_id        CHAR(36) CHARACTER SET ascii NOT NULL,
    topic           VARCHAR(201) NOT NULL,
    event_type      VARCHAR(256) NOT NULL,
    event_key       VARCHAR(256),
    tenant          VARCHAR(256),
    source          VARCHAR(256) NOT NULL,
    payload_version VARCHAR(256),
    traceparent     VARCHAR(256),
    content_type    VARCHAR(256) NOT NULL,
    headers         LONGTEXT,
    payload         LONGTEXT,
    payload_bytes   LONGBLOB,
    size_bytes      INTEGER NOT NULL,
    created_at      DATETIME(6) NOT NULL,
    unsent_since    DATETIME(6) NOT NULL,
    logged_at       DATETIME(6) NOT NULL,
    replaces        BIGINT,
    erased_at       DATETIME(6),
    INDEX outbox_log_topic (topic, log_position),
    INDEX outbox_log_event (event_id),
    INDEX outbox_log_key (event_key, log_position DESC),
    INDEX outbox_log_tenant (tenant, log_position)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS outbox_lane (
    topic           VARCHAR(201) PRIMARY KEY,
    cursor_position BIGINT NOT NULL DEFAULT 0,
    token           CHAR(36) CHARACTER SET ascii,
    lease_until     DATETIME(6),
    node            TEXT,
    paused          BOOLEAN NOT NULL DEFAULT FALSE,
    batch_limit     INTEGER,
    stalls          INTEGER NOT NULL DEFAULT 0,
    stalled_since   DATETIME(6),
    stall_reason    TEXT,
    retry_at        DATETIME(6),
    sent            BIGINT NOT NULL DEFAULT 0,
    repeats         BIGINT NOT NULL DEFAULT 0,
    erasures        BIGINT NOT NULL DEFAULT 0,
    route_kind      VARCHAR(10) CHECK (route_kind IN ('QUEUE', 'TOPIC', 'NONE')),
    destination     TEXT,
    transport       TEXT,
    converter       TEXT,
    group_by        TEXT
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS outbox_held (
    log_position     BIGINT PRIMARY KEY,
    content_position BIGINT NOT NULL,
    event_id         CHAR(36) CHARACTER SET ascii NOT NULL,
    topic            VARCHAR(201) NOT NULL,
    event_type       VARCHAR(256) NOT NULL,
    event_key        VARCHAR(256),
    tenant           VARCHAR(256),
    size_bytes       INTEGER NOT NULL,
    unsent_since     DATETIME(6) NOT NULL,
    state            VARCHAR(10) NOT NULL CHECK (state IN ('HELD', 'WAITING', 'RETRYING', 'PARKED', 'DISCARDED')),
    attempts         INTEGER NOT NULL DEFAULT 0,
    due_at           DATETIME(6),
    failed_at        DATETIME(6),
    error            TEXT,
    cause            VARCHAR(255),
    -- Puts the resting rows last, as an index of due_at cannot.
    due_or_never     DATETIME(6) AS (COALESCE(due_at, TIMESTAMP '9999-01-01 00:00:00')) STORED,
    -- Has each key once, however many rows wait behind its first.
    first_of_key     VARCHAR(256) AS (CASE WHEN state <> 'HELD' THEN event_key END) STORED,
    CONSTRAINT outbox_held_due_unless_resting CHECK ((due_at IS NULL) = (state IN ('HELD', 'PARKED'))),
    INDEX outbox_held_key (topic, event_key, log_position),
    INDEX outbox_held_due (topic, due_at),
    INDEX outbox_held_next (topic, due_or_never),
    INDEX outbox_held_first (first_of_key, topic),
    INDEX outbox_held_event (event_id)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS outbox_passed (
    topic        VARCHAR(201) NOT NULL,
    log_position BIGINT NOT NULL,
    passed_at    DATETIME(6) NOT NULL,
    outcome      VARCHAR(10) NOT NULL CHECK (outcome IN ('SENT', 'LOGGED', 'DISCARDED')),
    PRIMARY KEY (topic, log_position)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS outbox_resolved (
    log_position BIGINT PRIMARY KEY,
    resolved_at  DATETIME(6) NOT NULL,
    outcome      VARCHAR(10) NOT NULL CHECK (outcome IN ('SENT', 'LOGGED', 'DISCARDED'))
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS outbox_attempt (
    id           BIGINT AUTO_INCREMENT PRIMARY KEY,
    log_position BIGINT NOT NULL,
    attempted_at DATETIME(6) NOT NULL,
    node         TEXT NOT NULL,
    error        TEXT NOT NULL,
    stack_trace  MEDIUMTEXT NOT NULL,
    INDEX outbox_attempt_position (log_position)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS outbox_audit (
    id           BIGINT AUTO_INCREMENT PRIMARY KEY,
    acted_at     DATETIME(6) NOT NULL,
    operator     TEXT NOT NULL,
    action       VARCHAR(40) NOT NULL,
    topic        VARCHAR(201),
    tenant       VARCHAR(256),
    log_position BIGINT,
    event_id     CHAR(36) CHARACTER SET ascii,
    events       BIGINT,
    detail       MEDIUMTEXT,
    reason       TEXT,
    INDEX outbox_audit_position (log_position)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS outbox_inbox (
    consumer   VARCHAR(256) NOT NULL,
    event_id   VARCHAR(256) NOT NULL,
    applied_at DATETIME(6) NOT NULL DEFAULT (UTC_TIMESTAMP(6)),
    expires_at DATETIME(6),
    PRIMARY KEY (event_id, consumer),
    INDEX outbox_inbox_age (expires_at, applied_at)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS outbox_consumer (
    consumer   VARCHAR(256) PRIMARY KEY,
    duplicates BIGINT NOT NULL DEFAULT 0
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

-- The id is for servers that insist on a primary key.
CREATE TABLE IF NOT EXISTS outbox_sample (
    id       BIGINT AUTO_INCREMENT PRIMARY KEY,
    taken_at DATETIME(6) NOT NULL,
    sent     BIGINT NOT NULL,
    waiting  BIGINT NOT NULL,
    stuck    BIGINT NOT NULL,
    INDEX outbox_sample_time (taken_at)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS outbox_token (
    name          VARCHAR(256) PRIMARY KEY,
    token_hash    VARCHAR(64) NOT NULL UNIQUE,
    topics        MEDIUMTEXT,
    tenants       MEDIUMTEXT,
    created_at    DATETIME(6) NOT NULL,
    read_position BIGINT,
    read_at       DATETIME(6)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS outbox_resend (
    id              BIGINT AUTO_INCREMENT PRIMARY KEY,
    topic           VARCHAR(201) NOT NULL,
    route_kind      VARCHAR(10) NOT NULL CHECK (route_kind IN ('QUEUE', 'TOPIC')),
    destination     TEXT NOT NULL,
    first_position  BIGINT NOT NULL,
    last_position   BIGINT NOT NULL,
    cursor_position BIGINT NOT NULL,
    state           VARCHAR(10) NOT NULL DEFAULT 'RUNNING' CHECK (state IN ('RUNNING', 'DONE', 'CANCELLED', 'FAILED')),
    sent            BIGINT NOT NULL DEFAULT 0,
    skipped         BIGINT NOT NULL DEFAULT 0,
    token           CHAR(36) CHARACTER SET ascii,
    free_at         DATETIME(6),
    batch_limit     INTEGER NOT NULL DEFAULT 10000,
    stalls          INTEGER NOT NULL DEFAULT 0,
    error           TEXT,
    operator        TEXT NOT NULL,
    started_at      DATETIME(6) NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS outbox_purged (
    topic        VARCHAR(201) PRIMARY KEY,
    log_position BIGINT NOT NULL,
    event_id     CHAR(36) CHARACTER SET ascii,
    logged_at    DATETIME(6) NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS outbox_history (
    id               INTEGER PRIMARY KEY CHECK (id = 1),
    archived_through BIGINT NOT NULL,
    token            CHAR(36) CHARACTER SET ascii,
    lease_until      DATETIME(6)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

INSERT IGNORE INTO outbox_history (id, archived_through) VALUES (1, 0);
INSERT IGNORE INTO outbox_head VALUES (1, 0, 1, 1, '1970-01-01');
