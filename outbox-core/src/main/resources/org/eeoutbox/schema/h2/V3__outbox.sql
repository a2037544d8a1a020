-- The PostgreSQL script describes the changes. The script may be run again from its start, wherever it was cut off.
-- It sets the tables of version 2 aside as *_2, fills the new ones as *_3, and then gives those their names. A running
-- node of an earlier version thus never sees a table that is half filled.

UPDATE outbox_head SET usable_from = 2 WHERE id = 1 AND usable_from < 2;
COMMIT;

-- This shuts the running nodes out of the lanes. A table is of version 2 if it has a column that version 3 lacks.
EXECUTE IMMEDIATE COALESCE((SELECT 'ALTER TABLE outbox_lane RENAME TO outbox_lane_2' FROM information_schema.columns
    WHERE table_schema = CURRENT_SCHEMA AND UPPER(table_name) = 'OUTBOX_LANE' AND UPPER(column_name) = 'ROUTE_KIND'), 'COMMIT');
EXECUTE IMMEDIATE COALESCE((SELECT 'ALTER TABLE outbox_held RENAME TO outbox_held_2' FROM information_schema.columns
    WHERE table_schema = CURRENT_SCHEMA AND UPPER(table_name) = 'OUTBOX_HELD' AND UPPER(column_name) = 'TOPIC'), 'COMMIT');
EXECUTE IMMEDIATE COALESCE((SELECT 'ALTER TABLE outbox_resend RENAME TO outbox_resend_2' FROM information_schema.columns
    WHERE table_schema = CURRENT_SCHEMA AND UPPER(table_name) = 'OUTBOX_RESEND' AND UPPER(column_name) = 'TOPIC'), 'COMMIT');
EXECUTE IMMEDIATE COALESCE((SELECT 'ALTER TABLE outbox_passed RENAME TO outbox_passed_2' FROM information_schema.columns
    WHERE table_schema = CURRENT_SCHEMA AND UPPER(table_name) = 'OUTBOX_PASSED' AND UPPER(column_name) = 'TOPIC'), 'COMMIT');
EXECUTE IMMEDIATE COALESCE((SELECT 'ALTER TABLE outbox_resolved RENAME TO outbox_resolved_2' FROM information_schema.columns
    WHERE table_schema = CURRENT_SCHEMA AND UPPER(table_name) = 'OUTBOX_RESOLVED' AND UPPER(column_name) = 'TARGET'), 'COMMIT');
EXECUTE IMMEDIATE COALESCE((SELECT 'ALTER TABLE outbox_attempt RENAME TO outbox_attempt_2' FROM information_schema.columns
    WHERE table_schema = CURRENT_SCHEMA AND UPPER(table_name) = 'OUTBOX_ATTEMPT' AND UPPER(column_name) = 'TARGET'), 'COMMIT');
EXECUTE IMMEDIATE COALESCE((SELECT 'ALTER TABLE outbox_purged RENAME TO outbox_purged_2' FROM information_schema.columns
    WHERE table_schema = CURRENT_SCHEMA AND UPPER(table_name) = 'OUTBOX_PURGED' HAVING COUNT(*) > 0
      AND COUNT(*) FILTER (WHERE UPPER(column_name) = 'OTHERS_POSITION') = 0), 'COMMIT');

-- If an earlier run got as far as dropping those tables, empty ones stand in, and what is filled from them is not used.
CREATE TABLE IF NOT EXISTS outbox_lane_2 (topic VARCHAR, route_kind VARCHAR, destination VARCHAR, transport VARCHAR,
    converter VARCHAR, group_by VARCHAR, message_format VARCHAR, route_owner VARCHAR, log_topic VARCHAR, consumer VARCHAR,
    handled_types VARCHAR, resume_at VARCHAR, node VARCHAR, stall_reason VARCHAR, cursor_position BIGINT, start_position BIGINT,
    erasures BIGINT, batch_limit BIGINT, stalls BIGINT, sent BIGINT, repeats BIGINT, lease_until TIMESTAMP, turned_at TIMESTAMP,
    stalled_since TIMESTAMP, retry_at TIMESTAMP, paused BOOLEAN, may_drop BOOLEAN);
CREATE TABLE IF NOT EXISTS outbox_held_2 (topic VARCHAR, event_id VARCHAR, event_type VARCHAR, event_key VARCHAR, tenant VARCHAR,
    state VARCHAR, error VARCHAR, cause VARCHAR, log_position BIGINT, content_position BIGINT, size_bytes BIGINT, attempts BIGINT,
    unsent_since TIMESTAMP, due_at TIMESTAMP, failed_at TIMESTAMP);
CREATE TABLE IF NOT EXISTS outbox_resend_2 (topic VARCHAR, route_kind VARCHAR, destination VARCHAR, state VARCHAR, token VARCHAR,
    error VARCHAR, operator VARCHAR, id BIGINT, first_position BIGINT, last_position BIGINT, cursor_position BIGINT, sent BIGINT,
    skipped BIGINT, batch_limit BIGINT, stalls BIGINT, free_at TIMESTAMP, started_at TIMESTAMP);
CREATE TABLE IF NOT EXISTS outbox_passed_2 (topic VARCHAR, outcome VARCHAR, log_position BIGINT, passed_at TIMESTAMP);
CREATE TABLE IF NOT EXISTS outbox_resolved_2 (target VARCHAR, outcome VARCHAR, log_position BIGINT, resolved_at TIMESTAMP);
CREATE TABLE IF NOT EXISTS outbox_attempt_2 (target VARCHAR, node VARCHAR, error VARCHAR, stack_trace VARCHAR, id BIGINT,
    log_position BIGINT, attempted_at TIMESTAMP);
CREATE TABLE IF NOT EXISTS outbox_purged_2 (topic VARCHAR, event_id VARCHAR, log_position BIGINT, logged_at TIMESTAMP);

-- Unlike the renaming, making an index waits for the transactions that have written to a table.
CREATE INDEX IF NOT EXISTS outbox_lane_2_waited ON outbox_lane_2 (stalls);
CREATE INDEX IF NOT EXISTS outbox_held_2_waited ON outbox_held_2 (attempts);
CREATE INDEX IF NOT EXISTS outbox_resend_2_waited ON outbox_resend_2 (stalls);
CREATE INDEX IF NOT EXISTS outbox_purged_2_waited ON outbox_purged_2 (log_position);

DROP TABLE IF EXISTS outbox_lane_name, outbox_purged_3, outbox_correction_3, outbox_type_3, outbox_receiver_3, outbox_resend_3,
    outbox_attempt_3, outbox_resolved_3, outbox_passed_3, outbox_held_3, outbox_lane_3;

CREATE TABLE outbox_lane_name (
    id      BIGINT NOT NULL,
    name    VARCHAR PRIMARY KEY,
    topic   VARCHAR NOT NULL,
    reached BIGINT NOT NULL
);
INSERT INTO outbox_lane_name (id, name, topic, reached)
SELECT ROW_NUMBER() OVER (ORDER BY name), name,
       CASE WHEN l.topic IS NULL AND name ~ '^[A-Za-z0-9_.-]+ > (consumer|queue|topic|jndi):.'
            THEN LEFT(name, POSITION(' > ' IN name) - 1) ELSE COALESCE(l.log_topic, name) END,
       reached
  FROM (SELECT name, MAX(reached) AS reached
          FROM (SELECT topic AS name, cursor_position AS reached FROM outbox_lane_2
                 WHERE NOT (topic LIKE '% > receiver:%' AND log_topic IS NULL AND route_kind IS NOT NULL)
                UNION ALL SELECT topic, MAX(log_position) FROM outbox_held_2 GROUP BY topic
                UNION ALL SELECT topic, MAX(log_position) FROM outbox_passed_2 GROUP BY topic
                UNION ALL SELECT CASE r.target WHEN '' THEN g.topic ELSE CONCAT(g.topic, ' > ', r.target) END, r.log_position
                  FROM (SELECT log_position, target FROM outbox_resolved_2 UNION SELECT log_position, target FROM outbox_attempt_2) r
                       JOIN outbox_log g ON g.log_position = r.log_position) uses
         GROUP BY name) used
       LEFT JOIN outbox_lane_2 l ON l.topic = name;

CREATE TABLE outbox_lane_3 (
    id              BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
    kind            VARCHAR NOT NULL CHECK (kind ~ '^(DESTINATION|CONSUMER|RESEND)$'),
    topic           VARCHAR NOT NULL,
    target          VARCHAR NOT NULL,
    transport       VARCHAR,
    qualified       BOOLEAN DEFAULT FALSE NOT NULL,
    first_bucket    INTEGER DEFAULT 0 NOT NULL,
    last_bucket     INTEGER DEFAULT 1023 NOT NULL,
    state           VARCHAR DEFAULT 'ACTIVE' NOT NULL CHECK (state ~ '^(ACTIVE|LEFT_OVER|ENDED)$'),
    owner           VARCHAR,
    start_position  BIGINT DEFAULT 0 NOT NULL,
    cursor_position BIGINT DEFAULT 0 NOT NULL,
    end_position    BIGINT,
    rewound_through BIGINT DEFAULT 0 NOT NULL,
    revision        BIGINT DEFAULT 0 NOT NULL,
    converter       VARCHAR,
    group_by        VARCHAR,
    may_drop        BOOLEAN DEFAULT FALSE NOT NULL,
    message_format  VARCHAR,
    is_paused       BOOLEAN DEFAULT FALSE NOT NULL,
    token           UUID,
    lease_until     TIMESTAMP WITH TIME ZONE,
    node            VARCHAR,
    turned_at       TIMESTAMP WITH TIME ZONE,
    batch_limit     INTEGER,
    stalls          INTEGER DEFAULT 0 NOT NULL,
    stalled_since   TIMESTAMP WITH TIME ZONE,
    stall_reason    VARCHAR,
    retry_at        TIMESTAMP WITH TIME ZONE,
    sent            BIGINT DEFAULT 0 NOT NULL,
    repeats         BIGINT DEFAULT 0 NOT NULL
);
INSERT INTO outbox_lane_3 (id, kind, topic, target, transport, qualified, state, owner, start_position, cursor_position,
        rewound_through, revision, converter, group_by, may_drop, message_format, is_paused, lease_until, node, turned_at,
        batch_limit, stalls, stalled_since, stall_reason, retry_at, sent, repeats)
SELECT n.id, CASE WHEN n.consumes THEN 'CONSUMER' ELSE 'DESTINATION' END, n.topic,
       CASE WHEN n.consumes THEN SUBSTRING(n.label, 10) ELSE n.label END,
       CASE WHEN n.name = n.topic AND l.route_kind IS NULL THEN 'default' ELSE NULLIF(l.transport, '') END,
       ROW_NUMBER() OVER (PARTITION BY n.topic, n.label ORDER BY n.id) > 1,
       CASE WHEN n.name <> n.topic AND l.route_owner IS NULL THEN 'LEFT_OVER' ELSE 'ACTIVE' END,
       CASE WHEN n.name = n.topic AND l.route_kind IS NOT NULL AND l.route_owner IS NULL THEN '(unknown)'
            ELSE NULLIF(l.route_owner, '(no broker)') END,
       COALESCE(l.start_position, 0), COALESCE(l.cursor_position, n.reached),
       CASE WHEN n.consumes THEN COALESCE((SELECT last_position FROM outbox_head), 0) ELSE 0 END, COALESCE(l.erasures, 0),
       l.converter, CASE WHEN NOT n.consumes THEN l.group_by END, COALESCE(l.may_drop, FALSE), l.message_format,
       COALESCE(l.paused, FALSE), l.lease_until, l.node, l.turned_at, l.batch_limit, COALESCE(l.stalls, 0), l.stalled_since,
       l.stall_reason, l.retry_at, COALESCE(l.sent, 0), COALESCE(l.repeats, 0)
  FROM (SELECT n.*, n.name <> n.topic AND SUBSTRING(n.name, CHAR_LENGTH(n.topic) + 4) LIKE 'consumer:%' AS consumes,
               CASE WHEN n.name <> n.topic THEN SUBSTRING(n.name, CHAR_LENGTH(n.topic) + 4)
                    WHEN l.route_kind IS NULL THEN CONCAT('queue:', n.topic)
                    WHEN l.route_kind = 'NONE' THEN 'none'
                    WHEN l.destination LIKE 'jndi:%' AND l.destination NOT LIKE 'jndi::%' THEN l.destination
                    ELSE CONCAT(CASE l.route_kind WHEN 'TOPIC' THEN 'topic:' ELSE 'queue:' END, l.destination) END AS label
          FROM outbox_lane_name n LEFT JOIN outbox_lane_2 l ON l.topic = n.name) n
       LEFT JOIN outbox_lane_2 l ON l.topic = n.name;
INSERT INTO outbox_lane_3 (id, kind, topic, target, transport, state, start_position, cursor_position, end_position, converter,
        group_by, may_drop, message_format, lease_until, batch_limit, stalls, stalled_since, stall_reason, retry_at, sent)
SELECT r.id + (SELECT COUNT(*) FROM outbox_lane_name), 'RESEND', r.topic,
       CASE WHEN r.destination LIKE 'jndi:%' AND r.destination NOT LIKE 'jndi::%' THEN r.destination
            ELSE CONCAT(CASE r.route_kind WHEN 'TOPIC' THEN 'topic:' ELSE 'queue:' END, r.destination) END,
       COALESCE(l.transport, 'default'), CASE r.state WHEN 'RUNNING' THEN 'ACTIVE' ELSE 'ENDED' END,
       r.first_position - 1, r.cursor_position, r.last_position, l.converter, l.group_by,
       COALESCE(l.may_drop AND l.destination = r.destination, FALSE), l.message_format,
       CASE WHEN r.token IS NOT NULL THEN r.free_at END, r.batch_limit, CASE WHEN r.stalled THEN r.stalls ELSE 0 END,
       CASE WHEN r.stalled THEN CURRENT_TIMESTAMP END, CASE WHEN r.stalled THEN r.error END,
       CASE WHEN r.stalled AND r.token IS NULL THEN r.free_at END, r.sent
  FROM (SELECT r.*, r.state = 'RUNNING' AND r.stalls > 0 AS stalled FROM outbox_resend_2 r) r
       LEFT JOIN outbox_lane_2 l ON l.topic = r.topic;
ALTER TABLE outbox_lane_3 ALTER id RESTART WITH (SELECT COALESCE(MAX(id), 0) + 1 FROM outbox_lane_3);

CREATE TABLE outbox_resend_3 (
    id         BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
    lane_id    BIGINT NOT NULL,
    state      VARCHAR DEFAULT 'RUNNING' NOT NULL CHECK (state ~ '^(RUNNING|DONE|CANCELLED|FAILED)$'),
    skipped    BIGINT DEFAULT 0 NOT NULL,
    error      VARCHAR,
    operator   VARCHAR NOT NULL,
    started_at TIMESTAMP WITH TIME ZONE NOT NULL
);
INSERT INTO outbox_resend_3 (id, lane_id, state, skipped, error, operator, started_at)
SELECT id, id + (SELECT COUNT(*) FROM outbox_lane_name), state, skipped, error, operator, started_at FROM outbox_resend_2;
ALTER TABLE outbox_resend_3 ALTER id RESTART WITH (SELECT COALESCE(MAX(id), 0) + 1 FROM outbox_resend_3);

CREATE TABLE outbox_receiver_3 (
    id            BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
    topic         VARCHAR NOT NULL,
    name          VARCHAR NOT NULL,
    kind          VARCHAR NOT NULL CHECK (kind ~ '^(BROKER|FEED|CAPTURE)$'),
    address       VARCHAR NOT NULL,
    state         VARCHAR DEFAULT 'ACTIVE' NOT NULL CHECK (state ~ '^(ACTIVE|LEFT_OVER)$'),
    owner         VARCHAR,
    resume_at     VARCHAR,
    received      BIGINT DEFAULT 0 NOT NULL,
    is_paused     BOOLEAN DEFAULT FALSE NOT NULL,
    token         UUID,
    lease_until   TIMESTAMP WITH TIME ZONE,
    node          VARCHAR,
    turned_at     TIMESTAMP WITH TIME ZONE,
    stalls        INTEGER DEFAULT 0 NOT NULL,
    stalled_since TIMESTAMP WITH TIME ZONE,
    stall_reason  VARCHAR,
    retry_at      TIMESTAMP WITH TIME ZONE,
    backlog       BIGINT,
    consumers     INTEGER,
    measured_at   TIMESTAMP WITH TIME ZONE
);
INSERT INTO outbox_receiver_3 (topic, name, kind, address, state, owner, resume_at, received, is_paused, lease_until, node,
        turned_at, stalls, stalled_since, stall_reason, retry_at, backlog, consumers, measured_at)
SELECT LEFT(l.topic, l.cut - 1), SUBSTRING(l.topic, l.cut + 12), l.kind,
       CASE WHEN l.kind <> 'BROKER' OR (l.destination LIKE 'jndi:%' AND l.destination NOT LIKE 'jndi::%') THEN l.destination
            ELSE CONCAT(CASE l.route_kind WHEN 'TOPIC' THEN 'topic:' ELSE 'queue:' END, l.destination) END,
       CASE WHEN l.route_owner IS NULL THEN 'LEFT_OVER' ELSE 'ACTIVE' END, l.route_owner, l.resume_at, l.sent, l.paused,
       l.lease_until, l.node, l.turned_at, l.stalls, l.stalled_since, l.stall_reason, l.retry_at, q.messages, q.consumers, q.seen_at
  FROM (SELECT l.*, POSITION(' > receiver:' IN topic) AS cut,
               CASE WHEN transport = '(feed)' OR (transport = '' AND LOWER(destination) ~ '^https?://') THEN 'FEED'
                    WHEN transport = '(capture)' OR (transport = '' AND destination ~ '^[a-z]+:[^:]'
                                                     AND destination NOT LIKE 'jndi:%') THEN 'CAPTURE'
                    ELSE 'BROKER' END AS kind
          FROM outbox_lane_2 l WHERE topic LIKE '% > receiver:%' AND log_topic IS NULL AND route_kind IS NOT NULL) l
       LEFT JOIN outbox_queue q ON q.transport = l.transport AND q.destination = l.topic
 ORDER BY l.topic;

CREATE TABLE outbox_type_3 (
    lane_id    BIGINT NOT NULL,
    event_type VARCHAR NOT NULL,
    taken      BOOLEAN DEFAULT FALSE NOT NULL,
    ignored    BIGINT DEFAULT 0 NOT NULL,
    PRIMARY KEY (lane_id, event_type)
);
INSERT INTO outbox_type_3 (lane_id, event_type, taken)
SELECT n.id, REGEXP_SUBSTR(l.handled_types, '[^\n]+', 1, line.place), TRUE
  FROM outbox_lane_name n JOIN outbox_lane_2 l ON l.topic = n.name,
       SYSTEM_RANGE(1, (SELECT COALESCE(MAX(CHAR_LENGTH(REGEXP_REPLACE(handled_types, '[^\n]', ''))), 0) + 1 FROM outbox_lane_2)) line (place)
 WHERE l.consumer IS NOT NULL AND REGEXP_SUBSTR(l.handled_types, '[^\n]+', 1, line.place) IS NOT NULL
UNION
SELECT n.id, '', TRUE FROM outbox_lane_name n JOIN outbox_lane_2 l ON l.topic = n.name
 WHERE l.consumer IS NOT NULL AND l.handled_types IS NULL;

CREATE TABLE outbox_correction_3 (
    log_position     BIGINT NOT NULL,
    lane_id          BIGINT NOT NULL,
    content_position BIGINT NOT NULL,
    PRIMARY KEY (log_position, lane_id)
);
INSERT INTO outbox_correction_3 (log_position, lane_id, content_position)
SELECT c.replaces, n.id, c.latest
  FROM (SELECT replaces, topic, origin, MAX(log_position) AS latest FROM outbox_log WHERE replaces IS NOT NULL
         GROUP BY replaces, topic, origin) c
       JOIN outbox_lane_name n ON n.name = CASE WHEN c.origin IS NULL THEN c.topic ELSE CONCAT(c.topic, ' > ', c.origin) END
 WHERE EXISTS (SELECT 1 FROM outbox_log g WHERE g.log_position = c.replaces);

CREATE TABLE outbox_purged_3 (
    topic            VARCHAR PRIMARY KEY,
    log_position     BIGINT NOT NULL,
    event_id         UUID,
    logged_at        TIMESTAMP WITH TIME ZONE NOT NULL,
    others_position  BIGINT DEFAULT 0 NOT NULL,
    others_logged_at TIMESTAMP WITH TIME ZONE
);
INSERT INTO outbox_purged_3 (topic, log_position, event_id, logged_at, others_position, others_logged_at)
SELECT t.topic, COALESCE(p.log_position, 0), p.event_id, COALESCE(p.logged_at, o.logged_at), COALESCE(o.log_position, 0), o.logged_at
  FROM (SELECT DISTINCT CASE WHEN p.topic LIKE '% > others' AND n.id IS NULL THEN LEFT(p.topic, CHAR_LENGTH(p.topic) - 9)
                             ELSE p.topic END AS topic
          FROM outbox_purged_2 p LEFT JOIN outbox_lane_name n ON n.name = p.topic) t
       LEFT JOIN outbox_purged_2 p ON p.topic = t.topic
       LEFT JOIN outbox_purged_2 o ON o.topic = CONCAT(t.topic, ' > others')
                                  AND NOT EXISTS (SELECT 1 FROM outbox_lane_name n WHERE n.name = o.topic);

CREATE TABLE outbox_held_3 (
    log_position     BIGINT NOT NULL,
    lane_id          BIGINT NOT NULL,
    content_position BIGINT NOT NULL,
    event_id         UUID NOT NULL,
    event_type       VARCHAR NOT NULL,
    event_key        VARCHAR,
    tenant           VARCHAR,
    size_bytes       INTEGER NOT NULL,
    unsent_since     TIMESTAMP WITH TIME ZONE NOT NULL,
    state            ENUM('HELD', 'WAITING', 'RETRYING', 'PARKED', 'DISCARDED', 'MISSED') NOT NULL,
    attempts         INTEGER DEFAULT 0 NOT NULL,
    due_at           TIMESTAMP WITH TIME ZONE,
    failed_at        TIMESTAMP WITH TIME ZONE,
    error            VARCHAR,
    cause            VARCHAR,
    PRIMARY KEY (log_position, lane_id),
    CHECK ((due_at IS NULL) = (state = 'HELD' OR state = 'PARKED' OR state = 'MISSED'))
);
INSERT INTO outbox_held_3 (log_position, lane_id, content_position, event_id, event_type, event_key, tenant, size_bytes,
        unsent_since, state, attempts, due_at, failed_at, error, cause)
SELECT log_position, n.id, content_position, event_id, event_type, event_key, tenant, size_bytes,
       unsent_since, CAST(state AS VARCHAR), attempts, due_at, failed_at, error, cause
  FROM outbox_held_2 h JOIN outbox_lane_name n ON n.name = h.topic;

CREATE TABLE outbox_passed_3 (
    lane_id      BIGINT NOT NULL,
    log_position BIGINT NOT NULL,
    passed_at    TIMESTAMP WITH TIME ZONE NOT NULL,
    outcome      VARCHAR NOT NULL CHECK (outcome ~ '^(SENT|LOGGED|DISCARDED)$'),
    PRIMARY KEY (lane_id, log_position)
);
INSERT INTO outbox_passed_3 (lane_id, log_position, passed_at, outcome)
SELECT n.id, log_position, passed_at, outcome FROM outbox_passed_2 p JOIN outbox_lane_name n ON n.name = p.topic;

CREATE TABLE outbox_resolved_3 (
    log_position BIGINT NOT NULL,
    lane_id      BIGINT NOT NULL,
    resolved_at  TIMESTAMP WITH TIME ZONE NOT NULL,
    outcome      VARCHAR NOT NULL CHECK (outcome ~ '^(SENT|LOGGED|DISCARDED)$'),
    PRIMARY KEY (log_position, lane_id)
);
INSERT INTO outbox_resolved_3 (log_position, lane_id, resolved_at, outcome)
SELECT r.log_position, n.id, r.resolved_at, r.outcome
  FROM outbox_resolved_2 r JOIN outbox_log g ON g.log_position = r.log_position
       JOIN outbox_lane_name n ON n.name = CASE r.target WHEN '' THEN g.topic ELSE CONCAT(g.topic, ' > ', r.target) END;

CREATE TABLE outbox_attempt_3 (
    id           BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
    log_position BIGINT NOT NULL,
    lane_id      BIGINT NOT NULL,
    attempted_at TIMESTAMP WITH TIME ZONE NOT NULL,
    node         VARCHAR NOT NULL,
    error        VARCHAR NOT NULL,
    stack_trace  VARCHAR NOT NULL
);
INSERT INTO outbox_attempt_3 (id, log_position, lane_id, attempted_at, node, error, stack_trace)
SELECT r.id, r.log_position, n.id, r.attempted_at, r.node, r.error, r.stack_trace
  FROM outbox_attempt_2 r JOIN outbox_log g ON g.log_position = r.log_position
       JOIN outbox_lane_name n ON n.name = CASE r.target WHEN '' THEN g.topic ELSE CONCAT(g.topic, ' > ', r.target) END;
ALTER TABLE outbox_attempt_3 ALTER id RESTART WITH (SELECT COALESCE(MAX(id), 0) + 1 FROM outbox_attempt_3);

-- Each run gives a lane the same id, so the tables of two runs fit together.
EXECUTE IMMEDIATE COALESCE((SELECT 'COMMIT' FROM information_schema.tables WHERE table_schema = CURRENT_SCHEMA
    AND UPPER(table_name) = 'OUTBOX_PURGED'), 'ALTER TABLE outbox_purged_3 RENAME TO outbox_purged');
EXECUTE IMMEDIATE COALESCE((SELECT 'COMMIT' FROM information_schema.tables WHERE table_schema = CURRENT_SCHEMA
    AND UPPER(table_name) = 'OUTBOX_CORRECTION'), 'ALTER TABLE outbox_correction_3 RENAME TO outbox_correction');
EXECUTE IMMEDIATE COALESCE((SELECT 'COMMIT' FROM information_schema.tables WHERE table_schema = CURRENT_SCHEMA
    AND UPPER(table_name) = 'OUTBOX_TYPE'), 'ALTER TABLE outbox_type_3 RENAME TO outbox_type');
EXECUTE IMMEDIATE COALESCE((SELECT 'COMMIT' FROM information_schema.tables WHERE table_schema = CURRENT_SCHEMA
    AND UPPER(table_name) = 'OUTBOX_RECEIVER'), 'ALTER TABLE outbox_receiver_3 RENAME TO outbox_receiver');
EXECUTE IMMEDIATE COALESCE((SELECT 'COMMIT' FROM information_schema.tables WHERE table_schema = CURRENT_SCHEMA
    AND UPPER(table_name) = 'OUTBOX_RESEND'), 'ALTER TABLE outbox_resend_3 RENAME TO outbox_resend');
EXECUTE IMMEDIATE COALESCE((SELECT 'COMMIT' FROM information_schema.tables WHERE table_schema = CURRENT_SCHEMA
    AND UPPER(table_name) = 'OUTBOX_ATTEMPT'), 'ALTER TABLE outbox_attempt_3 RENAME TO outbox_attempt');
EXECUTE IMMEDIATE COALESCE((SELECT 'COMMIT' FROM information_schema.tables WHERE table_schema = CURRENT_SCHEMA
    AND UPPER(table_name) = 'OUTBOX_RESOLVED'), 'ALTER TABLE outbox_resolved_3 RENAME TO outbox_resolved');
EXECUTE IMMEDIATE COALESCE((SELECT 'COMMIT' FROM information_schema.tables WHERE table_schema = CURRENT_SCHEMA
    AND UPPER(table_name) = 'OUTBOX_PASSED'), 'ALTER TABLE outbox_passed_3 RENAME TO outbox_passed');
EXECUTE IMMEDIATE COALESCE((SELECT 'COMMIT' FROM information_schema.tables WHERE table_schema = CURRENT_SCHEMA
    AND UPPER(table_name) = 'OUTBOX_HELD'), 'ALTER TABLE outbox_held_3 RENAME TO outbox_held');
EXECUTE IMMEDIATE COALESCE((SELECT 'COMMIT' FROM information_schema.tables WHERE table_schema = CURRENT_SCHEMA
    AND UPPER(table_name) = 'OUTBOX_LANE'), 'ALTER TABLE outbox_lane_3 RENAME TO outbox_lane');

DELETE FROM outbox_queue WHERE destination LIKE '% > receiver:%';
DROP TABLE IF EXISTS outbox_lane_2, outbox_held_2, outbox_resend_2, outbox_passed_2, outbox_resolved_2, outbox_attempt_2,
    outbox_purged_2, outbox_lane_name, outbox_purged_3, outbox_correction_3, outbox_type_3, outbox_receiver_3, outbox_resend_3,
    outbox_attempt_3, outbox_resolved_3, outbox_passed_3, outbox_held_3, outbox_lane_3;

-- The old tables had these names until now.
CREATE INDEX IF NOT EXISTS outbox_lane_topic ON outbox_lane (topic);
CREATE INDEX IF NOT EXISTS outbox_lane_retry ON outbox_lane (retry_at);
CREATE INDEX IF NOT EXISTS outbox_held_key ON outbox_held (lane_id, event_key, log_position);
CREATE INDEX IF NOT EXISTS outbox_held_due ON outbox_held (lane_id, due_at);
CREATE INDEX IF NOT EXISTS outbox_held_event ON outbox_held (event_id);
CREATE INDEX IF NOT EXISTS outbox_attempt_position ON outbox_attempt (log_position);

CREATE TABLE IF NOT EXISTS outbox_node (
    id            UUID PRIMARY KEY,
    name          VARCHAR NOT NULL,
    application   VARCHAR NOT NULL,
    relays        BOOLEAN NOT NULL,
    started_at    TIMESTAMP WITH TIME ZONE NOT NULL,
    present_since TIMESTAMP WITH TIME ZONE NOT NULL,
    running_until TIMESTAMP WITH TIME ZONE NOT NULL
);

CREATE TABLE IF NOT EXISTS outbox_offer (
    node_id        UUID NOT NULL,
    slot           INTEGER NOT NULL,
    kind           VARCHAR NOT NULL CHECK (kind ~ '^(DESTINATION|CONSUMER|RECEIVER)$'),
    topic          VARCHAR NOT NULL,
    target         VARCHAR NOT NULL,
    transport      VARCHAR,
    event_type     VARCHAR,
    address        VARCHAR,
    converter      VARCHAR,
    group_by       VARCHAR,
    may_drop       BOOLEAN DEFAULT FALSE NOT NULL,
    message_format VARCHAR,
    PRIMARY KEY (node_id, slot)
);
CREATE INDEX IF NOT EXISTS outbox_offer_topic ON outbox_offer (topic);

UPDATE outbox_head SET schema_version = 3 WHERE id = 1 AND schema_version = 2;
