-- Lengths are checks, since VARCHAR(n) would silently cut trailing spaces. They are on domains, since a table's checks
-- are parsed anew for each insert. Each column has its own, so that an error names it.
CREATE DOMAIN outbox_topic           AS TEXT COLLATE "C" CHECK (char_length(VALUE) <= 200);
CREATE DOMAIN outbox_event_key       AS TEXT COLLATE "C" CHECK (char_length(VALUE) <= 255);
CREATE DOMAIN outbox_event_type      AS TEXT CHECK (char_length(VALUE) <= 255);
CREATE DOMAIN outbox_tenant          AS TEXT CHECK (char_length(VALUE) <= 255);
CREATE DOMAIN outbox_source          AS TEXT CHECK (char_length(VALUE) <= 255);
CREATE DOMAIN outbox_payload_version AS TEXT CHECK (char_length(VALUE) <= 255);
CREATE DOMAIN outbox_traceparent     AS TEXT CHECK (char_length(VALUE) <= 255);
CREATE DOMAIN outbox_content_type    AS TEXT CHECK (char_length(VALUE) <= 255);
-- Text takes both a uuid and a string parameter, whatever the producer's driver.
CREATE DOMAIN outbox_event_id        AS TEXT CHECK (VALUE IS NULL OR CAST(VALUE AS UUID) IS NOT NULL);

-- Published events that are not in the log yet. SQL producers insert here.
CREATE TABLE outbox_pending (
    -- Values cached per session would reorder events between connections.
    seq             BIGINT GENERATED ALWAYS AS IDENTITY (CACHE 1) PRIMARY KEY,
    event_id        outbox_event_id NOT NULL DEFAULT gen_random_uuid(),
    topic           outbox_topic NOT NULL,
    event_type      outbox_event_type NOT NULL,
    event_key       outbox_event_key,
    tenant          outbox_tenant,
    source          outbox_source NOT NULL DEFAULT '/sql',
    payload_version outbox_payload_version,
    traceparent     outbox_traceparent,
    content_type    outbox_content_type NOT NULL DEFAULT 'application/json',
    headers         TEXT,
    payload         TEXT,
    payload_bytes   BYTEA,
    due_at          TIMESTAMPTZ,
    -- The same, as the library writes it.
    due_epoch_ms    BIGINT,
    created_at      TIMESTAMPTZ NOT NULL DEFAULT clock_timestamp(),
    erased_at       TIMESTAMPTZ,
    -- NULL for an event that was due when it was published.
    wait_until      TIMESTAMPTZ GENERATED ALWAYS AS (NULLIF(
                        GREATEST(due_at, to_timestamp(due_epoch_ms / 1000.0), created_at), created_at)) STORED,
    size_bytes      INTEGER GENERATED ALWAYS AS (COALESCE(octet_length(payload), 0)
                        + COALESCE(octet_length(payload_bytes), 0) + COALESCE(octet_length(headers), 0)) STORED,
    CONSTRAINT outbox_pending_at_most_16_mib CHECK (size_bytes <= 16777216)
);
CREATE INDEX outbox_pending_due ON outbox_pending (wait_until, seq);

-- One row: the last position given out. Its lock makes one node at a time append to the log.
CREATE TABLE outbox_head (
    id             INTEGER PRIMARY KEY CHECK (id = 1),
    last_position  BIGINT NOT NULL,
    schema_version INTEGER NOT NULL,
    -- Releases made for this version or a later one can use the schema.
    usable_from    INTEGER NOT NULL,
    -- The last row's, so that times rise with positions whatever the clock does.
    logged_at      TIMESTAMPTZ NOT NULL
);
INSERT INTO outbox_head VALUES (1, 0, 1, 1, 'epoch');

-- The record. Only an erasure updates a row, and no constraint here can refuse a pending row.
CREATE TABLE outbox_log (
    log_position    BIGINT PRIMARY KEY,
    event_id        UUID NOT NULL,
    topic           TEXT COLLATE "C" NOT NULL,
    event_type      TEXT NOT NULL,
    event_key       TEXT COLLATE "C",
    tenant          TEXT,
    source          TEXT NOT NULL,
    payload_version TEXT,
    traceparent     TEXT,
    content_type    TEXT NOT NULL,
    headers         TEXT,
    payload         TEXT,
    payload_bytes   BYTEA,
    size_bytes      INTEGER NOT NULL,
    created_at      TIMESTAMPTZ NOT NULL,
    -- When it was published or, if delayed, fell due.
    unsent_since    TIMESTAMPTZ NOT NULL,
    logged_at       TIMESTAMPTZ NOT NULL,
    -- Set on an operator's correction, which is sent in that position's place.
    replaces        BIGINT,
    erased_at       TIMESTAMPTZ
);
CREATE INDEX outbox_log_topic ON outbox_log (topic, log_position);
CREATE INDEX outbox_log_event ON outbox_log (event_id);
CREATE INDEX outbox_log_key ON outbox_log (event_key, log_position DESC) WHERE event_key IS NOT NULL;
CREATE INDEX outbox_log_tenant ON outbox_log (tenant, log_position) WHERE tenant IS NOT NULL;

-- One row per topic: its cursor, its lease, why it is stalled, and its route if it has one.
CREATE TABLE outbox_lane (
    topic           TEXT COLLATE "C" PRIMARY KEY,
    cursor_position BIGINT NOT NULL DEFAULT 0,
    token           UUID,
    lease_until     TIMESTAMPTZ,
    node            TEXT,
    paused          BOOLEAN NOT NULL DEFAULT FALSE,
    batch_limit     INTEGER,
    stalls          INTEGER NOT NULL DEFAULT 0,
    stalled_since   TIMESTAMPTZ,
    stall_reason    TEXT,
    retry_at        TIMESTAMPTZ,
    sent            BIGINT NOT NULL DEFAULT 0,
    repeats         BIGINT NOT NULL DEFAULT 0,
    erasures        BIGINT NOT NULL DEFAULT 0,
    route_kind      TEXT CHECK (route_kind IN ('QUEUE', 'TOPIC', 'NONE')),
    destination     TEXT,
    transport       TEXT,
    converter       TEXT,
    group_by        TEXT
) WITH (fillfactor = 50);

-- Events that the cursor has passed without sending. Of a key's rows all but the first are HELD.
CREATE TABLE outbox_held (
    log_position     BIGINT PRIMARY KEY,
    -- The log row to send: this one, or its latest correction.
    content_position BIGINT NOT NULL,
    event_id         UUID NOT NULL,
    topic            TEXT COLLATE "C" NOT NULL,
    event_type       TEXT NOT NULL,
    event_key        TEXT COLLATE "C",
    tenant           TEXT,
    size_bytes       INTEGER NOT NULL,
    unsent_since     TIMESTAMPTZ NOT NULL,
    state            TEXT NOT NULL CHECK (state IN ('HELD', 'WAITING', 'RETRYING', 'PARKED', 'DISCARDED')),
    attempts         INTEGER NOT NULL DEFAULT 0,
    due_at           TIMESTAMPTZ,
    failed_at        TIMESTAMPTZ,
    error            TEXT,
    -- The error without what differs from one event to the next.
    cause            TEXT COLLATE "C",
    CONSTRAINT outbox_held_due_unless_resting CHECK ((due_at IS NULL) = (state IN ('HELD', 'PARKED')))
);
CREATE INDEX outbox_held_key ON outbox_held (topic, event_key, log_position);
CREATE INDEX outbox_held_due ON outbox_held (topic, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX outbox_held_event ON outbox_held (event_id);

-- Each time that a lane's cursor moved, and to where. It says when the events before it were sent.
CREATE TABLE outbox_passed (
    topic        TEXT COLLATE "C" NOT NULL,
    log_position BIGINT NOT NULL,
    passed_at    TIMESTAMPTZ NOT NULL,
    outcome      TEXT NOT NULL CHECK (outcome IN ('SENT', 'LOGGED', 'DISCARDED')),
    PRIMARY KEY (topic, log_position)
);

-- The same for each event that once had a held row.
CREATE TABLE outbox_resolved (
    log_position BIGINT PRIMARY KEY,
    resolved_at  TIMESTAMPTZ NOT NULL,
    outcome      TEXT NOT NULL CHECK (outcome IN ('SENT', 'LOGGED', 'DISCARDED'))
);

CREATE TABLE outbox_attempt (
    id           BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    log_position BIGINT NOT NULL,
    attempted_at TIMESTAMPTZ NOT NULL,
    node         TEXT NOT NULL,
    error        TEXT NOT NULL,
    stack_trace  TEXT NOT NULL
);
CREATE INDEX outbox_attempt_position ON outbox_attempt (log_position);

CREATE TABLE outbox_audit (
    id           BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    acted_at     TIMESTAMPTZ NOT NULL,
    operator     TEXT NOT NULL,
    action       TEXT NOT NULL,
    topic        TEXT COLLATE "C",
    tenant       TEXT,
    -- The event's; or, with a number of events, where a topic's discard left its cursor.
    log_position BIGINT,
    event_id     UUID,
    events       BIGINT,
    detail       TEXT,
    reason       TEXT
);
CREATE INDEX outbox_audit_position ON outbox_audit (log_position);

CREATE TABLE outbox_inbox (
    consumer   TEXT COLLATE "C" NOT NULL,
    event_id   TEXT COLLATE "C" NOT NULL,
    applied_at TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    -- Set when retention removes the event.
    expires_at TIMESTAMPTZ,
    PRIMARY KEY (event_id, consumer)
);
CREATE INDEX outbox_inbox_age ON outbox_inbox (expires_at, applied_at);

CREATE TABLE outbox_consumer (
    consumer   TEXT COLLATE "C" PRIMARY KEY,
    duplicates BIGINT NOT NULL DEFAULT 0
);

-- A day of figures for the console's charts. Sent is the total so far.
CREATE TABLE outbox_sample (
    taken_at TIMESTAMPTZ NOT NULL,
    sent     BIGINT NOT NULL,
    waiting  BIGINT NOT NULL,
    stuck    BIGINT NOT NULL
);
CREATE INDEX outbox_sample_time ON outbox_sample (taken_at);

-- The feed's consumers. Topics and tenants are one to a line, or NULL for all.
CREATE TABLE outbox_token (
    name          TEXT COLLATE "C" PRIMARY KEY,
    token_hash    TEXT COLLATE "C" NOT NULL UNIQUE,
    topics        TEXT,
    tenants       TEXT,
    created_at    TIMESTAMPTZ NOT NULL,
    read_position BIGINT,
    read_at       TIMESTAMPTZ
) WITH (fillfactor = 50);

CREATE TABLE outbox_resend (
    id              BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    topic           TEXT COLLATE "C" NOT NULL,
    route_kind      TEXT NOT NULL CHECK (route_kind IN ('QUEUE', 'TOPIC')),
    destination     TEXT NOT NULL,
    first_position  BIGINT NOT NULL,
    last_position   BIGINT NOT NULL,
    cursor_position BIGINT NOT NULL,
    state           TEXT NOT NULL DEFAULT 'RUNNING' CHECK (state IN ('RUNNING', 'DONE', 'CANCELLED', 'FAILED')),
    sent            BIGINT NOT NULL DEFAULT 0,
    skipped         BIGINT NOT NULL DEFAULT 0,
    token           UUID,
    -- The end of a lease, or of the wait after a failure.
    free_at         TIMESTAMPTZ,
    batch_limit     INTEGER NOT NULL DEFAULT 10000,
    stalls          INTEGER NOT NULL DEFAULT 0,
    error           TEXT,
    operator        TEXT NOT NULL,
    started_at      TIMESTAMPTZ NOT NULL
);

-- The last event that retention has removed from each topic. A reader who stands before it has missed events.
CREATE TABLE outbox_purged (
    topic        TEXT COLLATE "C" PRIMARY KEY,
    log_position BIGINT NOT NULL,
    event_id     UUID,
    logged_at    TIMESTAMPTZ NOT NULL
);

-- One row: how far the archive reaches, and the lease of the node that archives and removes.
CREATE TABLE outbox_history (
    id               INTEGER PRIMARY KEY CHECK (id = 1),
    archived_through BIGINT NOT NULL,
    token            UUID,
    lease_until      TIMESTAMPTZ
);
INSERT INTO outbox_history VALUES (1, 0);

-- Moves due events to the log. As one call it costs one round trip, and a node that freezes cannot keep the lock.
-- The table swings between empty and huge, so a plan cached while it was empty must still use the indexes.
CREATE FUNCTION outbox_move(max_rows INTEGER, max_bytes BIGINT, OUT moved INTEGER, OUT more BOOLEAN, OUT topics TEXT[])
LANGUAGE plpgsql
SET enable_seqscan = off
SET enable_bitmapscan = off
SET enable_hashjoin = off
SET enable_mergejoin = off
SET work_mem = '32MB'
SET jit = off
SET plan_cache_mode = force_generic_plan
AS $$
DECLARE
    head   BIGINT;
    stamp  TIMESTAMPTZ;
    picked TID[];
    delayed BOOLEAN;
BEGIN
    moved := 0;
    topics := '{}';
    more := TRUE;
    SELECT last_position, logged_at INTO head, stamp FROM outbox_head WHERE id = 1 FOR UPDATE SKIP LOCKED;
    IF NOT FOUND THEN
        RETURN;
    END IF;

    -- One snapshot decides whether any delayed event is due, and picks the rows if none is.
    SELECT array_agg(ctid ORDER BY seq) FILTER (WHERE bytes_before < max_bytes),
           count(*) = max_rows OR max(bytes_before) >= max_bytes,
           EXISTS (SELECT FROM outbox_pending WHERE wait_until <= CURRENT_TIMESTAMP)
      INTO picked, more, delayed
      FROM (SELECT ctid, seq, sum(size_bytes) OVER (ORDER BY wait_until, seq ROWS UNBOUNDED PRECEDING) - size_bytes AS bytes_before
              FROM outbox_pending WHERE wait_until IS NULL ORDER BY wait_until, seq LIMIT max_rows) prompt;
    IF delayed THEN
        -- Events keep seq order, and a delayed one goes before the first that was published after it fell due.
        SELECT array_agg(ctid ORDER BY place, seq) FILTER (WHERE bytes_before < max_bytes),
               count(*) = max_rows OR max(bytes_before) >= max_bytes
          INTO picked, more
          FROM (SELECT ctid, seq, place, sum(size_bytes) OVER (ORDER BY place, seq) - size_bytes AS bytes_before
                  FROM (SELECT ctid, seq, size_bytes, max(created_at) OVER (ORDER BY seq) AS place
                          FROM (SELECT ctid, seq, size_bytes, created_at FROM outbox_pending
                                 WHERE wait_until IS NULL ORDER BY wait_until, seq LIMIT max_rows) prompt
                        UNION ALL
                        (SELECT ctid, seq, size_bytes, wait_until FROM outbox_pending
                          WHERE wait_until <= CURRENT_TIMESTAMP ORDER BY wait_until, seq LIMIT max_rows)) due
                 ORDER BY place, seq LIMIT max_rows) sized;
    END IF;
    IF picked IS NULL THEN
        more := FALSE;
        RETURN;
    END IF;

    -- Read after the rows, so that no event is logged before it was published.
    stamp := GREATEST(stamp, clock_timestamp());
    WITH gone AS (
        DELETE FROM outbox_pending USING unnest(picked) WITH ORDINALITY AS next (row_id, place) WHERE ctid = row_id
        RETURNING *
    ), logged AS (
        INSERT INTO outbox_log (log_position, event_id, topic, event_type, event_key, tenant, source, payload_version,
                                traceparent, content_type, headers, payload, payload_bytes, size_bytes, created_at,
                                unsent_since, logged_at, erased_at)
        SELECT head + place, CAST(event_id AS UUID), topic,
               event_type, event_key, tenant, source, payload_version, traceparent, content_type, headers, payload,
               payload_bytes, size_bytes, created_at, COALESCE(wait_until, created_at), stamp, erased_at
          FROM gone
        RETURNING topic
    )
    SELECT count(*), COALESCE(array_agg(DISTINCT topic), '{}') INTO moved, topics FROM logged;
    IF moved <> cardinality(picked) THEN
        RAISE serialization_failure USING MESSAGE = 'Someone changed pending events while they were being moved';
    END IF;

    UPDATE outbox_head SET last_position = head + moved, logged_at = stamp WHERE id = 1;
    -- Not ON CONFLICT, which would wait for whoever is updating the lane. Lanes are added under the head's lock only.
    INSERT INTO outbox_lane (topic)
    SELECT name FROM unnest(topics) name WHERE NOT EXISTS (SELECT FROM outbox_lane WHERE topic = name);
END
$$;
