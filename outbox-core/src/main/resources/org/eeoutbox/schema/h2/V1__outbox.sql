-- The PostgreSQL script describes the tables. H2 commits each statement by itself, so each may be run again.

CREATE TABLE IF NOT EXISTS outbox_pending (
    seq             BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    event_id        VARCHAR(36) DEFAULT RANDOM_UUID() NOT NULL CHECK (CAST(event_id AS UUID) IS NOT NULL),
    topic           VARCHAR(200) NOT NULL,
    event_type      VARCHAR(255) NOT NULL,
    event_key       VARCHAR(255),
    tenant          VARCHAR(255),
    source          VARCHAR(255) DEFAULT '/sql' NOT NULL,
    payload_version VARCHAR(255),
    traceparent     VARCHAR(255),
    content_type    VARCHAR(255) DEFAULT 'application/json' NOT NULL,
    headers         VARCHAR,
    payload         VARCHAR,
    payload_bytes   VARBINARY,
    due_at          TIMESTAMP WITH TIME ZONE,
    due_epoch_ms    BIGINT,
    created_at      TIMESTAMP WITH TIME ZONE DEFAULT CURRENT_TIMESTAMP NOT NULL,
    erased_at       TIMESTAMP WITH TIME ZONE,
    wait_until      TIMESTAMP WITH TIME ZONE GENERATED ALWAYS AS (NULLIF(GREATEST(created_at, COALESCE(due_at,
                        TIMESTAMP WITH TIME ZONE '1970-01-01 00:00:00+00' + due_epoch_ms * INTERVAL '0.001' SECOND,
                        created_at)), created_at)),
    size_bytes      INTEGER GENERATED ALWAYS AS (COALESCE(OCTET_LENGTH(payload), 0)
                        + COALESCE(OCTET_LENGTH(payload_bytes), 0) + COALESCE(OCTET_LENGTH(headers), 0)),
    CONSTRAINT outbox_pending_at_most_16_mib CHECK (size_bytes <= 16777216)
);
CREATE INDEX IF NOT EXISTS outbox_pending_due ON outbox_pending (wait_until, seq);

CREATE TABLE IF NOT EXISTS outbox_head (
    id             INTEGER PRIMARY KEY CHECK (id = 1),
    last_position  BIGINT NOT NULL,
    schema_version INTEGER NOT NULL,
    usable_from    INTEGER NOT NULL,
    logged_at      TIMESTAMP WITH TIME ZONE NOT NULL
);

CREATE TABLE IF NOT EXISTS outbox_log (
    log_position    BIGINT PRIMARY KEY,
    event_id        UUID NOT NULL,
    topic           VARCHAR NOT NULL,
    event_type      VARCHAR NOT NULL,
    event_key       VARCHAR,
    tenant          VARCHAR,
    source          VARCHAR NOT NULL,
    payload_version VARCHAR,
    traceparent     VARCHAR,
    content_type    VARCHAR NOT NULL,
    headers         VARCHAR,
    payload         VARCHAR,
    payload_bytes   VARBINARY,
    size_bytes      INTEGER NOT NULL,
    created_at      TIMESTAMP WITH TIME ZONE NOT NULL,
    unsent_since    TIMESTAMP WITH TIME ZONE NOT NULL,
    logged_at       TIMESTAMP WITH TIME ZONE NOT NULL,
    replaces        BIGINT,
    erased_at       TIMESTAMP WITH TIME ZONE
);
CREATE INDEX IF NOT EXISTS outbox_log_topic ON outbox_log (topic, log_position, size_bytes);
CREATE INDEX IF NOT EXISTS outbox_log_event ON outbox_log (event_id);
CREATE INDEX IF NOT EXISTS outbox_log_key ON outbox_log (event_key, log_position DESC);
CREATE INDEX IF NOT EXISTS outbox_log_tenant ON outbox_log (tenant, log_position);

CREATE TABLE IF NOT EXISTS outbox_lane (
    topic           VARCHAR PRIMARY KEY,
    cursor_position BIGINT DEFAULT 0 NOT NULL,
    token           UUID,
    lease_until     TIMESTAMP WITH TIME ZONE,
    node            VARCHAR,
    paused          BOOLEAN DEFAULT FALSE NOT NULL,
    batch_limit     INTEGER,
    stalls          INTEGER DEFAULT 0 NOT NULL,
    stalled_since   TIMESTAMP WITH TIME ZONE,
    stall_reason    VARCHAR,
    retry_at        TIMESTAMP WITH TIME ZONE,
    sent            BIGINT DEFAULT 0 NOT NULL,
    repeats         BIGINT DEFAULT 0 NOT NULL,
    erasures        BIGINT DEFAULT 0 NOT NULL,
    route_kind      ENUM('QUEUE', 'TOPIC', 'NONE'),
    destination     VARCHAR,
    transport       VARCHAR,
    converter       VARCHAR,
    group_by        VARCHAR
);

CREATE TABLE IF NOT EXISTS outbox_held (
    log_position     BIGINT PRIMARY KEY,
    content_position BIGINT NOT NULL,
    event_id         UUID NOT NULL,
    topic            VARCHAR NOT NULL,
    event_type       VARCHAR NOT NULL,
    event_key        VARCHAR,
    tenant           VARCHAR,
    size_bytes       INTEGER NOT NULL,
    unsent_since     TIMESTAMP WITH TIME ZONE NOT NULL,
    state            ENUM('HELD', 'WAITING', 'RETRYING', 'PARKED', 'DISCARDED') NOT NULL,
    attempts         INTEGER DEFAULT 0 NOT NULL,
    due_at           TIMESTAMP WITH TIME ZONE,
    failed_at        TIMESTAMP WITH TIME ZONE,
    error            VARCHAR,
    cause            VARCHAR,
    CONSTRAINT outbox_held_due_unless_resting CHECK ((due_at IS NULL) = (state = 'HELD' OR state = 'PARKED'))
);
CREATE INDEX IF NOT EXISTS outbox_held_key ON outbox_held (topic, event_key, log_position);
CREATE INDEX IF NOT EXISTS outbox_held_due ON outbox_held (topic, due_at);
CREATE INDEX IF NOT EXISTS outbox_held_event ON outbox_held (event_id);

CREATE TABLE IF NOT EXISTS outbox_passed (
    topic        VARCHAR NOT NULL,
    log_position BIGINT NOT NULL,
    passed_at    TIMESTAMP WITH TIME ZONE NOT NULL,
    outcome      VARCHAR NOT NULL CHECK (outcome ~ '^(SENT|LOGGED|DISCARDED)$'),
    PRIMARY KEY (topic, log_position)
);

CREATE TABLE IF NOT EXISTS outbox_resolved (
    log_position BIGINT PRIMARY KEY,
    resolved_at  TIMESTAMP WITH TIME ZONE NOT NULL,
    outcome      VARCHAR NOT NULL CHECK (outcome ~ '^(SENT|LOGGED|DISCARDED)$')
);

CREATE TABLE IF NOT EXISTS outbox_attempt (
    id           BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    log_position BIGINT NOT NULL,
    attempted_at TIMESTAMP WITH TIME ZONE NOT NULL,
    node         VARCHAR NOT NULL,
    error        VARCHAR NOT NULL,
    stack_trace  VARCHAR NOT NULL
);
CREATE INDEX IF NOT EXISTS outbox_attempt_position ON outbox_attempt (log_position);

CREATE TABLE IF NOT EXISTS outbox_audit (
    id           BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    acted_at     TIMESTAMP WITH TIME ZONE NOT NULL,
    operator     VARCHAR NOT NULL,
    action       VARCHAR NOT NULL,
    topic        VARCHAR,
    tenant       VARCHAR,
    log_position BIGINT,
    event_id     UUID,
    events       BIGINT,
    detail       VARCHAR,
    reason       VARCHAR
);
CREATE INDEX IF NOT EXISTS outbox_audit_position ON outbox_audit (log_position);

CREATE TABLE IF NOT EXISTS outbox_inbox (
    consumer   VARCHAR NOT NULL,
    event_id   VARCHAR NOT NULL,
    applied_at TIMESTAMP WITH TIME ZONE DEFAULT CURRENT_TIMESTAMP NOT NULL,
    expires_at TIMESTAMP WITH TIME ZONE,
    PRIMARY KEY (event_id, consumer)
);
CREATE INDEX IF NOT EXISTS outbox_inbox_age ON outbox_inbox (expires_at, applied_at);

CREATE TABLE IF NOT EXISTS outbox_consumer (
    consumer   VARCHAR PRIMARY KEY,
    duplicates BIGINT DEFAULT 0 NOT NULL
);

CREATE TABLE IF NOT EXISTS outbox_sample (
    taken_at TIMESTAMP WITH TIME ZONE NOT NULL,
    sent     BIGINT NOT NULL,
    waiting  BIGINT NOT NULL,
    stuck    BIGINT NOT NULL
);
CREATE INDEX IF NOT EXISTS outbox_sample_time ON outbox_sample (taken_at);

CREATE TABLE IF NOT EXISTS outbox_token (
    name          VARCHAR PRIMARY KEY,
    token_hash    VARCHAR NOT NULL UNIQUE,
    topics        VARCHAR,
    tenants       VARCHAR,
    created_at    TIMESTAMP WITH TIME ZONE NOT NULL,
    read_position BIGINT,
    read_at       TIMESTAMP WITH TIME ZONE
);

CREATE TABLE IF NOT EXISTS outbox_resend (
    id              BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    topic           VARCHAR NOT NULL,
    route_kind      VARCHAR NOT NULL CHECK (route_kind ~ '^(QUEUE|TOPIC)$'),
    destination     VARCHAR NOT NULL,
    first_position  BIGINT NOT NULL,
    last_position   BIGINT NOT NULL,
    cursor_position BIGINT NOT NULL,
    state           VARCHAR DEFAULT 'RUNNING' NOT NULL CHECK (state ~ '^(RUNNING|DONE|CANCELLED|FAILED)$'),
    sent            BIGINT DEFAULT 0 NOT NULL,
    skipped         BIGINT DEFAULT 0 NOT NULL,
    token           UUID,
    free_at         TIMESTAMP WITH TIME ZONE,
    batch_limit     INTEGER DEFAULT 10000 NOT NULL,
    stalls          INTEGER DEFAULT 0 NOT NULL,
    error           VARCHAR,
    operator        VARCHAR NOT NULL,
    started_at      TIMESTAMP WITH TIME ZONE NOT NULL
);

CREATE TABLE IF NOT EXISTS outbox_purged (
    topic        VARCHAR PRIMARY KEY,
    log_position BIGINT NOT NULL,
    event_id     UUID,
    logged_at    TIMESTAMP WITH TIME ZONE NOT NULL
);

CREATE TABLE IF NOT EXISTS outbox_history (
    id               INTEGER PRIMARY KEY CHECK (id = 1),
    archived_through BIGINT NOT NULL,
    token            UUID,
    lease_until      TIMESTAMP WITH TIME ZONE
);
INSERT INTO outbox_history (id, archived_through) SELECT 1, 0 WHERE NOT EXISTS (SELECT 1 FROM outbox_history);

-- Last, since it says that the schema is complete.
INSERT INTO outbox_head SELECT 1, 0, 1, 1, '1970-01-01 00:00:00+00' WHERE NOT EXISTS (SELECT 1 FROM outbox_head);
