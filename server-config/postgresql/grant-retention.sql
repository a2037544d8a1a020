-- What the application's role also needs once an outbox.history setting is given. Run it as grant-application.sql.
GRANT DELETE ON outbox_log, outbox_audit, outbox_resend TO :"application";
GRANT UPDATE, DELETE ON outbox_inbox TO :"application";
GRANT INSERT, UPDATE ON outbox_purged TO :"application";
