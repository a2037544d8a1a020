-- All that the application's role needs, but for retention. Run it with psql, with the outbox's schema on the search path:
--   -v schema=outbox -v application=shop
GRANT USAGE ON SCHEMA :"schema" TO :"application";
GRANT SELECT, INSERT ON outbox_log, outbox_inbox, outbox_audit, outbox_selector, outbox_restore TO :"application";
GRANT UPDATE (event_key, headers, payload, payload_bytes, size_bytes, erased_at) ON outbox_log TO :"application";
GRANT SELECT, INSERT, DELETE ON outbox_passed, outbox_resolved, outbox_attempt, outbox_sample, outbox_trouble TO :"application";
GRANT SELECT, INSERT, UPDATE ON outbox_consumer, outbox_resend, outbox_broker, outbox_queue TO :"application";
GRANT SELECT, INSERT, UPDATE, DELETE ON outbox_pending, outbox_lane, outbox_held, outbox_token TO :"application";
GRANT SELECT, INSERT, UPDATE, DELETE ON outbox_node, outbox_receiver, outbox_type, outbox_correction TO :"application";
GRANT SELECT, INSERT, DELETE ON outbox_offer TO :"application";
GRANT SELECT, UPDATE ON outbox_head, outbox_history TO :"application";
GRANT SELECT ON outbox_purged TO :"application";
GRANT EXECUTE ON FUNCTION outbox_move TO :"application";
