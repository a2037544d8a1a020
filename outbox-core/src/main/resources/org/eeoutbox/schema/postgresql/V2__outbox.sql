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
END
$$;

-- A table without a key refuses deletes once a publication for logical replication includes it.
ALTER TABLE outbox_sample REPLICA IDENTITY FULL;

UPDATE outbox_head SET schema_version = 2;
