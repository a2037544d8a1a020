-- The PostgreSQL script describes the changes. The script may be run again from its start, wherever it was cut off.
-- It sets the tables of version 2 aside as *_2, fills the new ones as *_3, and then gives those their names. A running
-- node of an earlier version thus never sees a table that is half filled.

UPDATE outbox_head SET usable_from = 2 WHERE id = 1 AND usable_from < 2;
COMMIT;

-- This waits for the transactions that use the tables, and shuts the running nodes out of the lanes.
SET @outbox_change = IF(EXISTS (SELECT 1 FROM information_schema.columns
        WHERE table_schema = DATABASE() AND table_name = 'outbox_lane' AND column_name = 'route_kind'),
    'RENAME TABLE outbox_lane TO outbox_lane_2, outbox_held TO outbox_held_2, outbox_resend TO outbox_resend_2,
        outbox_passed TO outbox_passed_2, outbox_resolved TO outbox_resolved_2, outbox_attempt TO outbox_attempt_2,
        outbox_purged TO outbox_purged_2',
    'DO 0');
PREPARE outbox_change FROM @outbox_change;
EXECUTE outbox_change;

-- If an earlier run got as far as dropping those tables, empty ones stand in, and what is filled from them is not used.
CREATE TABLE IF NOT EXISTS outbox_lane_2 (stand_in INTEGER PRIMARY KEY, topic TEXT, route_kind TEXT, destination TEXT,
    transport TEXT, converter TEXT, group_by TEXT, message_format TEXT, route_owner TEXT, log_topic TEXT, consumer TEXT,
    handled_types TEXT, resume_at TEXT, node TEXT, stall_reason TEXT, cursor_position BIGINT, start_position BIGINT,
    erasures BIGINT, batch_limit BIGINT, stalls BIGINT, sent BIGINT, repeats BIGINT, lease_until DATETIME, turned_at DATETIME,
    stalled_since DATETIME, retry_at DATETIME, paused BOOLEAN, may_drop BOOLEAN)
    ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;
CREATE TABLE IF NOT EXISTS outbox_held_2 (stand_in INTEGER PRIMARY KEY, topic TEXT, event_id TEXT, event_type TEXT,
    event_key TEXT, tenant TEXT, state TEXT, error TEXT, cause TEXT, log_position BIGINT, content_position BIGINT,
    size_bytes BIGINT, attempts BIGINT, unsent_since DATETIME, due_at DATETIME, failed_at DATETIME)
    ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;
CREATE TABLE IF NOT EXISTS outbox_resend_2 (stand_in INTEGER PRIMARY KEY, topic TEXT, route_kind TEXT, destination TEXT,
    state TEXT, token TEXT, error TEXT, operator TEXT, id BIGINT, first_position BIGINT, last_position BIGINT,
    cursor_position BIGINT, sent BIGINT, skipped BIGINT, batch_limit BIGINT, stalls BIGINT, free_at DATETIME, started_at DATETIME)
    ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;
CREATE TABLE IF NOT EXISTS outbox_passed_2 (stand_in INTEGER PRIMARY KEY, topic TEXT, outcome TEXT, log_position BIGINT,
    passed_at DATETIME)
    ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;
CREATE TABLE IF NOT EXISTS outbox_resolved_2 (stand_in INTEGER PRIMARY KEY, target TEXT, outcome TEXT, log_position BIGINT,
    resolved_at DATETIME)
    ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;
CREATE TABLE IF NOT EXISTS outbox_attempt_2 (stand_in INTEGER PRIMARY KEY, target TEXT, node TEXT, error TEXT, stack_trace TEXT,
    id BIGINT, log_position BIGINT, attempted_at DATETIME)
    ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;
CREATE TABLE IF NOT EXISTS outbox_purged_2 (stand_in INTEGER PRIMARY KEY, topic TEXT, event_id TEXT, log_position BIGINT,
    logged_at DATETIME)
    ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

DROP TABLE IF EXISTS outbox_lane_name, outbox_purged_3, outbox_correction_3, outbox_type_3, outbox_receiver_3, outbox_resend_3,
    outbox_attempt_3, outbox_resolved_3, outbox_passed_3, outbox_held_3, outbox_lane_3;

CREATE TABLE outbox_lane_name (
    id      BIGINT NOT NULL,
    name    VARCHAR(700) PRIMARY KEY,
    topic   VARCHAR(700) NOT NULL,
    reached BIGINT NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;
INSERT INTO outbox_lane_name (id, name, topic, reached)
SELECT ROW_NUMBER() OVER (ORDER BY name), name,
       CASE WHEN l.topic IS NULL AND name REGEXP '^[A-Za-z0-9_.-]+ > (consumer|queue|topic|jndi):.'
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
    id              BIGINT AUTO_INCREMENT PRIMARY KEY,
    kind            VARCHAR(12) NOT NULL CHECK (kind IN ('DESTINATION', 'CONSUMER', 'RESEND')),
    topic           VARCHAR(201) NOT NULL,
    target          VARCHAR(500) NOT NULL,
    transport       TEXT,
    qualified       BOOLEAN NOT NULL DEFAULT FALSE,
    first_bucket    INTEGER NOT NULL DEFAULT 0,
    last_bucket     INTEGER NOT NULL DEFAULT 1023,
    state           VARCHAR(12) NOT NULL DEFAULT 'ACTIVE' CHECK (state IN ('ACTIVE', 'LEFT_OVER', 'ENDED')),
    owner           TEXT,
    start_position  BIGINT NOT NULL DEFAULT 0,
    cursor_position BIGINT NOT NULL DEFAULT 0,
    end_position    BIGINT,
    rewound_through BIGINT NOT NULL DEFAULT 0,
    revision        BIGINT NOT NULL DEFAULT 0,
    converter       TEXT,
    group_by        TEXT,
    may_drop        BOOLEAN NOT NULL DEFAULT FALSE,
    message_format  VARCHAR(20),
    is_paused       BOOLEAN NOT NULL DEFAULT FALSE,
    token           CHAR(36) CHARACTER SET ascii,
    lease_until     DATETIME(6),
    node            TEXT,
    turned_at       DATETIME(6),
    batch_limit     INTEGER,
    stalls          INTEGER NOT NULL DEFAULT 0,
    stalled_since   DATETIME(6),
    stall_reason    TEXT,
    retry_at        DATETIME(6),
    sent            BIGINT NOT NULL DEFAULT 0,
    repeats         BIGINT NOT NULL DEFAULT 0,
    INDEX outbox_lane_topic (topic),
    INDEX outbox_lane_retry (retry_at)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;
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
       CASE WHEN r.stalled THEN UTC_TIMESTAMP(6) END, CASE WHEN r.stalled THEN r.error END,
       CASE WHEN r.stalled AND r.token IS NULL THEN r.free_at END, r.sent
  FROM (SELECT r.*, r.state = 'RUNNING' AND r.stalls > 0 AS stalled FROM outbox_resend_2 r) r
       LEFT JOIN outbox_lane_2 l ON l.topic = r.topic;

CREATE TABLE outbox_resend_3 (
    id         BIGINT AUTO_INCREMENT PRIMARY KEY,
    lane_id    BIGINT NOT NULL,
    state      VARCHAR(12) NOT NULL DEFAULT 'RUNNING' CHECK (state IN ('RUNNING', 'DONE', 'CANCELLED', 'FAILED')),
    skipped    BIGINT NOT NULL DEFAULT 0,
    error      TEXT,
    operator   TEXT NOT NULL,
    started_at DATETIME(6) NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;
INSERT INTO outbox_resend_3 (id, lane_id, state, skipped, error, operator, started_at)
SELECT id, id + (SELECT COUNT(*) FROM outbox_lane_name), state, skipped, error, operator, started_at FROM outbox_resend_2;

CREATE TABLE outbox_receiver_3 (
    id            BIGINT AUTO_INCREMENT PRIMARY KEY,
    topic         VARCHAR(201) NOT NULL,
    name          VARCHAR(256) NOT NULL,
    kind          VARCHAR(12) NOT NULL CHECK (kind IN ('BROKER', 'FEED', 'CAPTURE')),
    address       TEXT NOT NULL,
    state         VARCHAR(12) NOT NULL DEFAULT 'ACTIVE' CHECK (state IN ('ACTIVE', 'LEFT_OVER')),
    owner         TEXT,
    resume_at     MEDIUMTEXT,
    received      BIGINT NOT NULL DEFAULT 0,
    is_paused     BOOLEAN NOT NULL DEFAULT FALSE,
    token         CHAR(36) CHARACTER SET ascii,
    lease_until   DATETIME(6),
    node          TEXT,
    turned_at     DATETIME(6),
    stalls        INTEGER NOT NULL DEFAULT 0,
    stalled_since DATETIME(6),
    stall_reason  TEXT,
    retry_at      DATETIME(6),
    backlog       BIGINT,
    consumers     INTEGER,
    measured_at   DATETIME(6)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;
INSERT INTO outbox_receiver_3 (topic, name, kind, address, state, owner, resume_at, received, is_paused, lease_until, node,
        turned_at, stalls, stalled_since, stall_reason, retry_at, backlog, consumers, measured_at)
SELECT LEFT(l.topic, l.cut - 1), SUBSTRING(l.topic, l.cut + 12), l.kind,
       CASE WHEN l.kind <> 'BROKER' OR (l.destination LIKE 'jndi:%' AND l.destination NOT LIKE 'jndi::%') THEN l.destination
            ELSE CONCAT(CASE l.route_kind WHEN 'TOPIC' THEN 'topic:' ELSE 'queue:' END, l.destination) END,
       CASE WHEN l.route_owner IS NULL THEN 'LEFT_OVER' ELSE 'ACTIVE' END, l.route_owner, l.resume_at, l.sent, l.paused,
       l.lease_until, l.node, l.turned_at, l.stalls, l.stalled_since, l.stall_reason, l.retry_at, q.messages, q.consumers, q.seen_at
  FROM (SELECT l.*, POSITION(' > receiver:' IN topic) AS cut,
               CASE WHEN transport = '(feed)' OR (transport = '' AND LOWER(destination) REGEXP '^https?://') THEN 'FEED'
                    WHEN transport = '(capture)' OR (transport = '' AND destination REGEXP '^[a-z]+:[^:]'
                                                     AND destination NOT LIKE 'jndi:%') THEN 'CAPTURE'
                    ELSE 'BROKER' END AS kind
          FROM outbox_lane_2 l WHERE topic LIKE '% > receiver:%' AND log_topic IS NULL AND route_kind IS NOT NULL) l
       LEFT JOIN outbox_queue q ON q.transport = l.transport AND q.destination = l.topic
 ORDER BY l.topic;

CREATE TABLE outbox_type_3 (
    lane_id    BIGINT NOT NULL,
    event_type VARCHAR(256) NOT NULL,
    taken      BOOLEAN NOT NULL DEFAULT FALSE,
    ignored    BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (lane_id, event_type)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;
INSERT INTO outbox_type_3 (lane_id, event_type, taken)
SELECT n.id, SUBSTRING_INDEX(SUBSTRING_INDEX(l.handled_types, _utf8mb4 X'0A', line.place), _utf8mb4 X'0A', -1), TRUE
  FROM outbox_lane_name n JOIN outbox_lane_2 l ON l.topic = n.name,
       JSON_TABLE(CONCAT('[0', REPEAT(',0', CHAR_LENGTH(l.handled_types) - CHAR_LENGTH(REPLACE(l.handled_types, _utf8mb4 X'0A', ''))), ']'),
                  '$[*]' COLUMNS (place FOR ORDINALITY)) line
 WHERE l.consumer IS NOT NULL AND l.handled_types <> ''
UNION
SELECT n.id, '', TRUE FROM outbox_lane_name n JOIN outbox_lane_2 l ON l.topic = n.name
 WHERE l.consumer IS NOT NULL AND l.handled_types IS NULL;

CREATE TABLE outbox_correction_3 (
    log_position     BIGINT NOT NULL,
    lane_id          BIGINT NOT NULL,
    content_position BIGINT NOT NULL,
    PRIMARY KEY (log_position, lane_id)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;
INSERT INTO outbox_correction_3 (log_position, lane_id, content_position)
SELECT c.replaces, n.id, c.latest
  FROM (SELECT replaces, topic, origin, MAX(log_position) AS latest FROM outbox_log WHERE replaces IS NOT NULL
         GROUP BY replaces, topic, origin) c
       JOIN outbox_lane_name n ON n.name = CASE WHEN c.origin IS NULL THEN c.topic ELSE CONCAT(c.topic, ' > ', c.origin) END
 WHERE EXISTS (SELECT 1 FROM outbox_log g WHERE g.log_position = c.replaces);

CREATE TABLE outbox_purged_3 (
    topic            VARCHAR(201) PRIMARY KEY,
    log_position     BIGINT NOT NULL,
    event_id         CHAR(36) CHARACTER SET ascii,
    logged_at        DATETIME(6) NOT NULL,
    others_position  BIGINT NOT NULL DEFAULT 0,
    others_logged_at DATETIME(6)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;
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
    event_id         CHAR(36) CHARACTER SET ascii NOT NULL,
    event_type       VARCHAR(256) NOT NULL,
    event_key        VARCHAR(256),
    tenant           VARCHAR(256),
    size_bytes       INTEGER NOT NULL,
    unsent_since     DATETIME(6) NOT NULL,
    state            VARCHAR(12) NOT NULL CHECK (state IN ('HELD', 'WAITING', 'RETRYING', 'PARKED', 'DISCARDED', 'MISSED')),
    attempts         INTEGER NOT NULL DEFAULT 0,
    due_at           DATETIME(6),
    failed_at        DATETIME(6),
    error            TEXT,
    cause            VARCHAR(255),
    due_or_never     DATETIME(6) AS (COALESCE(due_at, TIMESTAMP '9999-01-01 00:00:00')) STORED,
    first_of_key     VARCHAR(256) AS (CASE WHEN state <> 'HELD' THEN event_key END) STORED,
    PRIMARY KEY (log_position, lane_id),
    CHECK ((due_at IS NULL) = (state = 'HELD' OR state = 'PARKED' OR state = 'MISSED')),
    INDEX outbox_held_key (lane_id, event_key, log_position),
    INDEX outbox_held_due (lane_id, due_at),
    INDEX outbox_held_next (lane_id, due_or_never),
    INDEX outbox_held_first (first_of_key, lane_id),
    INDEX outbox_held_event (event_id)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;
INSERT INTO outbox_held_3 (log_position, lane_id, content_position, event_id, event_type, event_key, tenant, size_bytes,
        unsent_since, state, attempts, due_at, failed_at, error, cause)
SELECT log_position, n.id, content_position, event_id, event_type, event_key, tenant, size_bytes,
       unsent_since, state, attempts, due_at, failed_at, error, cause
  FROM outbox_held_2 h JOIN outbox_lane_name n ON n.name = h.topic;

CREATE TABLE outbox_passed_3 (
    lane_id      BIGINT NOT NULL,
    log_position BIGINT NOT NULL,
    passed_at    DATETIME(6) NOT NULL,
    outcome      VARCHAR(12) NOT NULL CHECK (outcome IN ('SENT', 'LOGGED', 'DISCARDED')),
    PRIMARY KEY (lane_id, log_position)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;
INSERT INTO outbox_passed_3 (lane_id, log_position, passed_at, outcome)
SELECT n.id, log_position, passed_at, outcome FROM outbox_passed_2 p JOIN outbox_lane_name n ON n.name = p.topic;

CREATE TABLE outbox_resolved_3 (
    log_position BIGINT NOT NULL,
    lane_id      BIGINT NOT NULL,
    resolved_at  DATETIME(6) NOT NULL,
    outcome      VARCHAR(12) NOT NULL CHECK (outcome IN ('SENT', 'LOGGED', 'DISCARDED')),
    PRIMARY KEY (log_position, lane_id)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;
INSERT INTO outbox_resolved_3 (log_position, lane_id, resolved_at, outcome)
SELECT r.log_position, n.id, r.resolved_at, r.outcome
  FROM outbox_resolved_2 r STRAIGHT_JOIN outbox_log g ON g.log_position = r.log_position
       STRAIGHT_JOIN outbox_lane_name n ON n.name = CASE r.target WHEN '' THEN g.topic ELSE CONCAT(g.topic, ' > ', r.target) END;

CREATE TABLE outbox_attempt_3 (
    id           BIGINT AUTO_INCREMENT PRIMARY KEY,
    log_position BIGINT NOT NULL,
    lane_id      BIGINT NOT NULL,
    attempted_at DATETIME(6) NOT NULL,
    node         TEXT NOT NULL,
    error        TEXT NOT NULL,
    stack_trace  MEDIUMTEXT NOT NULL,
    INDEX outbox_attempt_position (log_position)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;
INSERT INTO outbox_attempt_3 (id, log_position, lane_id, attempted_at, node, error, stack_trace)
SELECT r.id, r.log_position, n.id, r.attempted_at, r.node, r.error, r.stack_trace
  FROM outbox_attempt_2 r STRAIGHT_JOIN outbox_log g ON g.log_position = r.log_position
       STRAIGHT_JOIN outbox_lane_name n ON n.name = CASE r.target WHEN '' THEN g.topic ELSE CONCAT(g.topic, ' > ', r.target) END;

SET @outbox_change = IF(NOT EXISTS (SELECT 1 FROM information_schema.tables
        WHERE table_schema = DATABASE() AND table_name = 'outbox_lane'),
    'RENAME TABLE outbox_lane_3 TO outbox_lane, outbox_held_3 TO outbox_held, outbox_passed_3 TO outbox_passed,
        outbox_resolved_3 TO outbox_resolved, outbox_attempt_3 TO outbox_attempt, outbox_resend_3 TO outbox_resend,
        outbox_receiver_3 TO outbox_receiver, outbox_type_3 TO outbox_type, outbox_correction_3 TO outbox_correction,
        outbox_purged_3 TO outbox_purged',
    'DO 0');
PREPARE outbox_change FROM @outbox_change;
EXECUTE outbox_change;
DEALLOCATE PREPARE outbox_change;
SET @outbox_change = NULL;

DELETE FROM outbox_queue WHERE destination LIKE '% > receiver:%';
DROP TABLE IF EXISTS outbox_lane_2, outbox_held_2, outbox_resend_2, outbox_passed_2, outbox_resolved_2, outbox_attempt_2,
    outbox_purged_2, outbox_lane_name, outbox_purged_3, outbox_correction_3, outbox_type_3, outbox_receiver_3, outbox_resend_3,
    outbox_attempt_3, outbox_resolved_3, outbox_passed_3, outbox_held_3, outbox_lane_3;

CREATE TABLE IF NOT EXISTS outbox_node (
    id            CHAR(36) CHARACTER SET ascii PRIMARY KEY,
    name          TEXT NOT NULL,
    application   TEXT NOT NULL,
    relays        BOOLEAN NOT NULL,
    started_at    DATETIME(6) NOT NULL,
    present_since DATETIME(6) NOT NULL,
    running_until DATETIME(6) NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS outbox_offer (
    node_id        CHAR(36) CHARACTER SET ascii NOT NULL,
    slot           INTEGER NOT NULL,
    kind           VARCHAR(12) NOT NULL CHECK (kind IN ('DESTINATION', 'CONSUMER', 'RECEIVER')),
    topic          VARCHAR(201) NOT NULL,
    target         VARCHAR(500) NOT NULL,
    transport      TEXT,
    event_type     VARCHAR(256),
    address        TEXT,
    converter      TEXT,
    group_by       TEXT,
    may_drop       BOOLEAN NOT NULL DEFAULT FALSE,
    message_format VARCHAR(20),
    PRIMARY KEY (node_id, slot),
    INDEX outbox_offer_topic (topic)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80017 COLLATE utf8mb4_0900_bin */;

UPDATE outbox_head SET schema_version = 3 WHERE id = 1 AND schema_version = 2;
