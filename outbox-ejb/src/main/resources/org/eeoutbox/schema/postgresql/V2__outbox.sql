-- Only adds to version 1, whose nodes keep running. Run it in one transaction, with the outbox's schema first on the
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
    resumes       BIGINT NOT NULL DEFAULT 0
);

-- A role may do with the new table what it may do with the lanes.
DO $$
DECLARE
    given RECORD;
BEGIN
    FOR given IN
        SELECT privilege_type, grantee FROM pg_class, aclexplode(relacl) WHERE oid = CAST('outbox_lane' AS REGCLASS)
        UNION
        SELECT 'ALL', relowner FROM pg_class WHERE oid = CAST('outbox_lane' AS REGCLASS)
    LOOP
        EXECUTE format('GRANT %s ON outbox_broker TO %s', given.privilege_type,
                       CASE given.grantee WHEN 0 THEN 'PUBLIC' ELSE CAST(CAST(given.grantee AS REGROLE) AS TEXT) END);
    END LOOP;
END
$$;

-- A table without a key refuses deletes once a publication for logical replication includes it.
ALTER TABLE outbox_sample REPLICA IDENTITY FULL;

UPDATE outbox_head SET schema_version = 2;
