-- Nodes of version 1 keep running on it. Run it in one transaction, with the outbox's schema first on the
-- search path.

-- For each transport, the broker that the nodes send to. A node that has another one sends nothing.
CREATE TABLE outbox_broker (
    transport     TEXT COLLATE "C" PRIMARY KEY,
    url           TEXT NOT NULL,
    broker_id     TEXT,
    node          TEXT NOT NULL,
    -- When such a node asked whether this broker is still used. A node that uses it answers by clearing the time.
    challenged_at TIMESTAMPTZ,
    -- How often operators have resumed a topic. Each time, a node that was refused may ask again.
    resumes       BIGINT NOT NULL DEFAULT 0,
    -- Whether the URL has led to several brokers, each with queues of its own. Only an operator moves on to another.
    clustered     BOOLEAN NOT NULL DEFAULT FALSE
);

-- The selectors that a queue's consumers have been seen with. Its message groups are split by them.
CREATE TABLE outbox_selector (
    transport   TEXT COLLATE "C" NOT NULL,
    destination TEXT COLLATE "C" NOT NULL,
    slot        INTEGER NOT NULL,
    selector    TEXT NOT NULL,
    PRIMARY KEY (transport, destination, slot)
);

-- What keeps failing on each node, so that any other can show it. A node renews its rows while that lasts.
CREATE TABLE outbox_trouble (
    node    TEXT COLLATE "C" NOT NULL,
    slot    INTEGER NOT NULL,
    duty    TEXT NOT NULL,
    reason  TEXT NOT NULL,
    since   TIMESTAMPTZ NOT NULL,
    seen_at TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (node, slot)
);

-- The first start, and each restore that was noticed. The positions between the two of a row belong to no event.
CREATE TABLE outbox_restore (
    resumes_after BIGINT PRIMARY KEY,
    last_kept     BIGINT NOT NULL,
    -- What the database said of itself, which a restore changes.
    storage       TEXT NOT NULL,
    noticed_at    TIMESTAMPTZ NOT NULL
);

-- What a broker last told of a queue that is sent to or received from.
CREATE TABLE outbox_queue (
    transport   TEXT COLLATE "C" NOT NULL,
    destination TEXT COLLATE "C" NOT NULL,
    messages    BIGINT NOT NULL,
    consumers   INTEGER NOT NULL,
    seen_at     TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (transport, destination)
);

-- Beside its own lane, a topic has one for each consumer, further destination and receiver. The column "topic" of
-- outbox_lane, outbox_held and outbox_passed holds the lane's name, which for these is the topic, " > " and a target,
-- as in "payments > consumer:stock". They have a transport that version 1 lacks, so its nodes leave them alone.
ALTER TABLE outbox_lane
    ADD may_drop       BOOLEAN NOT NULL DEFAULT FALSE,
    ADD message_format TEXT,
    -- The application that stored the route, and gives it up once it no longer has it.
    ADD route_owner    TEXT,
    -- When a node last finished a turn.
    ADD turned_at      TIMESTAMPTZ,
    -- The topic that a consumer or a further destination reads.
    ADD log_topic      TEXT COLLATE "C",
    ADD consumer       TEXT COLLATE "C",
    -- The types that a consumer has handlers for, one to a line; NULL for all.
    ADD handled_types  TEXT,
    -- The events up to here came before the lane.
    ADD start_position BIGINT NOT NULL DEFAULT 0,
    -- Where a receiver goes on, if its source does not keep track of that.
    ADD resume_at      TEXT;
CREATE INDEX outbox_lane_retry ON outbox_lane (retry_at);

-- The target is empty for a topic's own lane.
ALTER TABLE outbox_held ADD target TEXT COLLATE "C" NOT NULL DEFAULT '',
    DROP CONSTRAINT outbox_held_pkey, ADD PRIMARY KEY (log_position, target);
ALTER TABLE outbox_resolved ADD target TEXT COLLATE "C" NOT NULL DEFAULT '',
    DROP CONSTRAINT outbox_resolved_pkey, ADD PRIMARY KEY (log_position, target);
ALTER TABLE outbox_attempt ADD target TEXT COLLATE "C" NOT NULL DEFAULT '';

-- The target of the receiver that took the event in, or of the one lane that a correction is for. No route sends such a
-- row, and the feed leaves it out.
ALTER TABLE outbox_log ADD origin TEXT;

-- The log's head at a moment when the database may have been restored, until the consumer has read again.
ALTER TABLE outbox_token ADD trusted_through BIGINT;

-- Checks and generated columns are set up anew for each insert, which more than doubled its cost. A trigger does their
-- work instead, and leaves out a row that comes with its size: the library has checked it, and it is due at once.
ALTER TABLE outbox_pending DROP CONSTRAINT outbox_pending_at_most_16_mib, ALTER wait_until DROP EXPRESSION,
    ALTER size_bytes DROP EXPRESSION, ALTER size_bytes SET NOT NULL;
ALTER DOMAIN outbox_event_id DROP CONSTRAINT outbox_event_id_check;
ALTER DOMAIN outbox_topic DROP CONSTRAINT outbox_topic_check;
ALTER DOMAIN outbox_event_type DROP CONSTRAINT outbox_event_type_check;
ALTER DOMAIN outbox_event_key DROP CONSTRAINT outbox_event_key_check;
ALTER DOMAIN outbox_tenant DROP CONSTRAINT outbox_tenant_check;
ALTER DOMAIN outbox_source DROP CONSTRAINT outbox_source_check;
ALTER DOMAIN outbox_payload_version DROP CONSTRAINT outbox_payload_version_check;
ALTER DOMAIN outbox_traceparent DROP CONSTRAINT outbox_traceparent_check;
ALTER DOMAIN outbox_content_type DROP CONSTRAINT outbox_content_type_check;

CREATE FUNCTION outbox_admit() RETURNS TRIGGER LANGUAGE plpgsql AS $$
DECLARE
    id       UUID := NEW.event_id;
    too_long TEXT := CASE WHEN char_length(NEW.topic) > 200 THEN 'topic'
                          WHEN char_length(NEW.event_type) > 255 THEN 'event_type'
                          WHEN char_length(NEW.event_key) > 255 THEN 'event_key'
                          WHEN char_length(NEW.tenant) > 255 THEN 'tenant'
                          WHEN char_length(NEW.source) > 255 THEN 'source'
                          WHEN char_length(NEW.payload_version) > 255 THEN 'payload_version'
                          WHEN char_length(NEW.traceparent) > 255 THEN 'traceparent'
                          WHEN char_length(NEW.content_type) > 255 THEN 'content_type' END;
BEGIN
    IF too_long IS NOT NULL THEN
        RAISE check_violation USING COLUMN = too_long,
            MESSAGE = format('The %s of an event may have %s characters', too_long, CASE too_long WHEN 'topic' THEN 200 ELSE 255 END);
    END IF;
    NEW.size_bytes := COALESCE(octet_length(NEW.payload), 0) + COALESCE(octet_length(NEW.payload_bytes), 0)
                      + COALESCE(octet_length(NEW.headers), 0);
    IF NEW.size_bytes > 16777216 THEN
        RAISE check_violation USING MESSAGE = 'An event may have 16 MiB of payload and headers (outbox_pending_at_most_16_mib)';
    END IF;
    NEW.wait_until := NULLIF(GREATEST(NEW.due_at, to_timestamp(NEW.due_epoch_ms / 1000.0), NEW.created_at), NEW.created_at);
    RETURN NEW;
END
$$;
CREATE TRIGGER outbox_inserted BEFORE INSERT ON outbox_pending FOR EACH ROW WHEN ((NEW.size_bytes > 0) IS NOT TRUE)
    EXECUTE FUNCTION outbox_admit();
CREATE TRIGGER outbox_updated BEFORE UPDATE ON outbox_pending FOR EACH ROW EXECUTE FUNCTION outbox_admit();
-- Also for a session that has turned triggers off with session_replication_role.
ALTER TABLE outbox_pending ENABLE ALWAYS TRIGGER outbox_inserted, ENABLE ALWAYS TRIGGER outbox_updated;

-- For cancelling. An event that is due at once has no entry in it.
CREATE INDEX outbox_pending_scheduled ON outbox_pending (CAST(event_id AS UUID)) WHERE wait_until IS NOT NULL;

-- The default compression takes longer over a large payload than all else together. Stored values stay as they are.
DO $$
DECLARE
    one REGCLASS;
BEGIN
    FOR one IN
        SELECT unnest(CAST('{outbox_pending, outbox_log}' AS REGCLASS[]))
        UNION SELECT relid FROM pg_partition_tree('outbox_log')
    LOOP
        EXECUTE format('ALTER TABLE %s ALTER payload SET COMPRESSION lz4, ALTER payload_bytes SET COMPRESSION lz4', one);
    END LOOP;
EXCEPTION WHEN feature_not_supported OR syntax_error THEN
    RAISE NOTICE 'This PostgreSQL has no lz4, so large payloads will be slower';
END
$$;

-- Moves due events to the log. As one call it costs one round trip, and a node that freezes cannot keep the lock.
-- The first row says what was moved. If no more is due, and the events fit into max_returned bytes, they follow it.
-- The table swings between empty and huge, so a plan cached while it was empty must still use the indexes.
ALTER FUNCTION outbox_move RENAME TO outbox_move_1;
CREATE FUNCTION outbox_move(max_rows INTEGER, max_bytes BIGINT, max_returned BIGINT DEFAULT -1)
RETURNS TABLE (moved INTEGER, more BOOLEAN, topics TEXT[], log_position BIGINT, event_id UUID, topic TEXT, event_type TEXT,
               event_key TEXT, tenant TEXT, source TEXT, payload_version TEXT, traceparent TEXT, content_type TEXT,
               headers TEXT, payload TEXT, payload_bytes BYTEA, created_at TIMESTAMPTZ, replaces BIGINT,
               erased_at TIMESTAMPTZ, size_bytes INTEGER, logged_at TIMESTAMPTZ, origin TEXT)
LANGUAGE plpgsql
SET enable_seqscan = off
SET enable_bitmapscan = off
SET enable_hashjoin = off
SET enable_mergejoin = off
SET enable_sort = off
SET work_mem = '32MB'
SET jit = off
SET plan_cache_mode = force_generic_plan
AS $$
#variable_conflict use_column
DECLARE
    head    BIGINT;
    stamp   TIMESTAMPTZ;
    picked  TID[];
    bytes   BIGINT;
    delayed BOOLEAN;
    intact  BOOLEAN;
BEGIN
    moved := 0;
    topics := '{}';
    more := TRUE;
    SELECT last_position, logged_at INTO head, stamp FROM outbox_head WHERE id = 1 FOR UPDATE SKIP LOCKED;
    IF NOT FOUND THEN
        RETURN NEXT;
        RETURN;
    END IF;

    -- One snapshot decides whether any delayed event is due, and picks the rows if none is.
    SELECT array_agg(ctid ORDER BY wait_until, seq), count(*) = max_rows, sum(size_bytes),
           EXISTS (SELECT FROM outbox_pending WHERE wait_until <= CURRENT_TIMESTAMP)
      INTO picked, more, bytes, delayed
      FROM (SELECT ctid, wait_until, seq, size_bytes FROM outbox_pending
             WHERE wait_until IS NULL ORDER BY wait_until, seq LIMIT max_rows) prompt;
    IF delayed OR bytes > max_bytes THEN
        -- Events keep seq order, and a delayed one goes before the first that was published after it fell due.
        SELECT array_agg(ctid ORDER BY place, seq) FILTER (WHERE bytes_before < max_bytes),
               count(*) = max_rows OR max(bytes_before) >= max_bytes, sum(size_bytes)
          INTO picked, more, bytes
          FROM (SELECT ctid, seq, place, size_bytes, sum(size_bytes) OVER (ORDER BY place, seq) - size_bytes AS bytes_before
                  FROM (SELECT ctid, seq, size_bytes, max(created_at) OVER (ORDER BY seq) AS place
                          FROM (SELECT ctid, seq, size_bytes, created_at FROM outbox_pending
                                 WHERE wait_until IS NULL ORDER BY wait_until, seq LIMIT max_rows) prompt
                        UNION ALL
                        -- One that is locked is being cancelled, by a transaction that may stay open.
                        SELECT * FROM (SELECT ctid, seq, size_bytes, wait_until FROM outbox_pending
                                        WHERE wait_until <= CURRENT_TIMESTAMP ORDER BY wait_until, seq LIMIT max_rows
                                          FOR UPDATE SKIP LOCKED) free) due
                 ORDER BY place, seq LIMIT max_rows) sized;
    END IF;
    IF picked IS NULL THEN
        more := FALSE;
        RETURN NEXT;
        RETURN;
    END IF;

    -- Read after the rows, so that no event is logged before it was published.
    stamp := GREATEST(stamp, clock_timestamp());
    -- The copy reads the table and not what the delete returns, which would be buffered. Both have one snapshot.
    WITH logged AS (
        INSERT INTO outbox_log (log_position, event_id, topic, event_type, event_key, tenant, source, payload_version,
                                traceparent, content_type, headers, payload, payload_bytes, size_bytes, created_at,
                                unsent_since, logged_at, erased_at)
        SELECT head + place, CAST(event_id AS UUID), topic,
               event_type, event_key, tenant, source, payload_version, traceparent, content_type, headers, payload,
               payload_bytes, size_bytes, created_at, COALESCE(wait_until, created_at), stamp, erased_at
          FROM unnest(picked) WITH ORDINALITY AS next (row_id, place) JOIN outbox_pending p ON p.ctid = row_id
    ), gone AS (
        DELETE FROM outbox_pending WHERE ctid = ANY (picked) RETURNING topic, hashtid(ctid) AS mark
    )
    SELECT sum(events), array_agg(topic), sum(marks) = (SELECT sum(hashtid(row_id)) FROM unnest(picked) row_id)
      INTO moved, topics, intact
      FROM (SELECT topic, count(*) AS events, sum(mark) AS marks FROM gone GROUP BY topic) by_topic;
    -- Some versions of PostgreSQL let the delete follow a row that is being updated to its new place.
    IF moved <> cardinality(picked) OR intact IS NOT TRUE THEN
        RAISE serialization_failure USING MESSAGE = 'Someone changed pending events while they were being moved';
    END IF;

    UPDATE outbox_head SET last_position = head + moved, logged_at = stamp WHERE id = 1;
    -- Not ON CONFLICT, which would wait for whoever is updating the lane. Lanes are added under the head's lock only.
    INSERT INTO outbox_lane (topic)
    SELECT name FROM unnest(topics) name WHERE NOT EXISTS (SELECT FROM outbox_lane WHERE topic = name);

    RETURN NEXT;
    IF NOT more AND bytes <= max_returned THEN
        RETURN QUERY
        SELECT CAST(NULL AS INTEGER), CAST(NULL AS BOOLEAN), CAST(NULL AS TEXT[]), log_position, event_id, topic, event_type,
               event_key, tenant, source, payload_version, traceparent, content_type, headers, payload, payload_bytes,
               created_at, replaces, erased_at, size_bytes, logged_at, origin
          FROM outbox_log WHERE log_position > head;
    END IF;
END
$$;
REVOKE ALL ON FUNCTION outbox_move FROM PUBLIC;

-- A role may do with the new tables what it may do with old ones that are used alike.
DO $$
DECLARE
    given RECORD;
BEGIN
    FOR given IN
        SELECT added, privilege_type, grantee
          FROM (VALUES ('outbox_broker', 'outbox_lane'), ('outbox_selector', 'outbox_audit'),
                       ('outbox_restore', 'outbox_audit'), ('outbox_trouble', 'outbox_attempt'),
                       ('outbox_queue', 'outbox_lane')) pairs (added, model)
               JOIN pg_class ON oid = CAST(model AS REGCLASS),
               LATERAL (SELECT privilege_type, grantee FROM aclexplode(relacl) UNION SELECT 'ALL', relowner) rights
    LOOP
        EXECUTE format('GRANT %s ON %I TO %s', given.privilege_type, given.added,
                       CASE given.grantee WHEN 0 THEN 'PUBLIC' ELSE CAST(CAST(given.grantee AS REGROLE) AS TEXT) END);
    END LOOP;
    -- One that relays can also rewind and remove a lane, and show who has applied an event.
    FOR given IN
        SELECT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE CAST(CAST(grantee AS REGROLE) AS TEXT) END AS name
          FROM pg_class, aclexplode(relacl) WHERE oid = CAST('outbox_held' AS REGCLASS) AND privilege_type = 'DELETE'
    LOOP
        EXECUTE format('GRANT DELETE ON outbox_lane, outbox_passed, outbox_resolved TO %s', given.name);
        EXECUTE format('GRANT SELECT ON outbox_inbox TO %s', given.name);
    END LOOP;
    FOR given IN
        SELECT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE CAST(CAST(grantee AS REGROLE) AS TEXT) END AS name
          FROM pg_proc, aclexplode(COALESCE(proacl, acldefault('f', proowner))) WHERE oid = CAST('outbox_move_1' AS REGPROC)
    LOOP
        EXECUTE format('GRANT EXECUTE ON FUNCTION outbox_move TO %s', given.name);
    END LOOP;
END
$$;
DROP FUNCTION outbox_move_1;

-- A table without a key refuses deletes once a publication for logical replication includes it.
ALTER TABLE outbox_sample REPLICA IDENTITY FULL;

UPDATE outbox_head SET schema_version = 2;
