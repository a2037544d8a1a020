-- Partitions the log by month, so that retention drops a month at once. See docs/history.md.
-- Run it once, with psql -1, as the tables' owner and with the outbox's schema first on the search path.

-- The functions run with their owner's rights, and so keep a search path that nobody else can add to.
SELECT set_config('search_path', quote_ident(current_schema()) || ', pg_temp', true);
SET LOCAL timezone = 'UTC';

DO $$
DECLARE
    present TEXT := 'outbox_log_' || to_char(now(), 'YYYY_MM');
    given   RECORD;
BEGIN
    -- The log so far becomes this month's partition. Each partition has its own indexes, so none is built again.
    EXECUTE format('ALTER TABLE outbox_log RENAME TO %I', present);
    EXECUTE format('CREATE TABLE outbox_log (LIKE %I) PARTITION BY RANGE (logged_at)', present);
    EXECUTE format('ALTER TABLE outbox_log ATTACH PARTITION %I FOR VALUES FROM (MINVALUE) TO (%L)',
                   present, date_trunc('month', now()) + INTERVAL '1 month');
    -- It takes the events of a month whose partition is missing, so that the move never fails.
    EXECUTE format('CREATE TABLE outbox_log_other (LIKE %I INCLUDING ALL)', present);
    ALTER TABLE outbox_log ATTACH PARTITION outbox_log_other DEFAULT;

    FOR given IN
        SELECT privilege_type AS privilege, grantee FROM pg_class, aclexplode(relacl) WHERE oid = CAST(present AS REGCLASS)
        UNION ALL
        SELECT format('%s (%I)', privilege_type, attname), grantee FROM pg_attribute, aclexplode(attacl)
         WHERE attrelid = CAST(present AS REGCLASS)
    LOOP
        EXECUTE format('GRANT %s ON outbox_log TO %s', given.privilege,
                       CASE given.grantee WHEN 0 THEN 'PUBLIC' ELSE CAST(CAST(given.grantee AS REGROLE) AS TEXT) END);
    END LOOP;
END
$$;

-- The lock timeouts here and below bound how long the relay can be kept waiting. The next round tries again.
CREATE FUNCTION outbox_add_partitions() RETURNS VOID LANGUAGE plpgsql SECURITY DEFINER
SET search_path FROM CURRENT SET timezone = 'UTC' SET lock_timeout = '200ms' AS $$
DECLARE
    month TIMESTAMPTZ;
    name  TEXT;
BEGIN
    FOR ahead IN 0..2 LOOP
        month := date_trunc('month', now()) + ahead * INTERVAL '1 month';
        name := 'outbox_log_' || to_char(month, 'YYYY_MM');
        -- A month that has begun in the default partition stays there.
        CONTINUE WHEN to_regclass(name) IS NOT NULL
                   OR (SELECT logged_at FROM outbox_log_other ORDER BY log_position DESC LIMIT 1) >= month;
        BEGIN
            EXECUTE format('CREATE TABLE %I (LIKE outbox_log_other INCLUDING ALL)', name);
            EXECUTE format('ALTER TABLE outbox_log ATTACH PARTITION %I FOR VALUES FROM (%L) TO (%L)',
                           name, month, month + INTERVAL '1 month');
        EXCEPTION WHEN lock_not_available OR duplicate_table OR unique_violation OR check_violation THEN
            RETURN;
        END;
    END LOOP;
END
$$;

CREATE FUNCTION outbox_past_partitions() RETURNS TABLE (name TEXT, first_position BIGINT, last_position BIGINT)
LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT SET timezone = 'UTC' AS $$
BEGIN
    FOR name IN
        SELECT relname FROM pg_inherits JOIN pg_class ON oid = inhrelid
         WHERE inhparent = CAST('outbox_log' AS REGCLASS) AND relname ~ '^outbox_log_\d{4}_\d\d$'
           AND relname < 'outbox_log_' || to_char(now() - INTERVAL '1 hour', 'YYYY_MM')
    LOOP
        EXECUTE format('SELECT COALESCE(min(log_position), 0), COALESCE(max(log_position), 0) FROM %I', name)
           INTO first_position, last_position;
        RETURN NEXT;
    END LOOP;
END
$$;

CREATE FUNCTION outbox_drop_partition(past TEXT) RETURNS VOID LANGUAGE plpgsql SECURITY DEFINER
SET search_path FROM CURRENT SET lock_timeout = '200ms' AS $$
BEGIN
    IF NOT has_table_privilege(session_user, 'outbox_log', 'DELETE') THEN
        RAISE insufficient_privilege;
    END IF;
    IF past IN (SELECT name FROM outbox_past_partitions()) THEN
        EXECUTE format('DROP TABLE %I', past);
    END IF;
EXCEPTION WHEN lock_not_available THEN
    RETURN;
END
$$;

SELECT outbox_add_partitions();
