-- Lets an SQL producer publish, and nothing else. Run it with psql, with the outbox's schema on the search path:
--   -v schema=outbox -v producer=billing
GRANT USAGE ON SCHEMA :"schema" TO :"producer";
GRANT INSERT (event_id, topic, event_type, event_key, tenant, source, payload_version, traceparent, content_type,
              headers, payload, payload_bytes, due_at)
   ON outbox_pending TO :"producer";
