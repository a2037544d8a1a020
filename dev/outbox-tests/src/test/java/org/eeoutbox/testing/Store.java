package org.eeoutbox.testing;

import javax.sql.DataSource;
import org.eeoutbox.internal.audit.AuditTrail;
import org.eeoutbox.internal.config.HistorySettings;
import org.eeoutbox.internal.erasure.Erasures;
import org.eeoutbox.internal.feed.Tokens;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.lane.Routes;
import org.eeoutbox.internal.log.Log;
import org.eeoutbox.internal.log.Move;
import org.eeoutbox.internal.log.Moved;
import org.eeoutbox.internal.node.Memory;
import org.eeoutbox.internal.node.Troubles;
import org.eeoutbox.internal.parking.ParkedActions;
import org.eeoutbox.internal.parking.ParkedEvents;
import org.eeoutbox.internal.relay.Batches;
import org.eeoutbox.internal.relay.TopicActions;
import org.eeoutbox.internal.relay.TopicLanes;
import org.eeoutbox.internal.resend.ResendLanes;
import org.eeoutbox.internal.resend.Resends;
import org.eeoutbox.internal.retention.Partitions;
import org.eeoutbox.internal.retention.Retention;
import org.eeoutbox.internal.scheduled.ScheduledEvents;
import org.eeoutbox.internal.schema.Schema;
import org.eeoutbox.internal.search.EventDetails;
import org.eeoutbox.internal.search.EventSearch;
import org.eeoutbox.internal.status.Backlog;
import org.eeoutbox.internal.status.Statistics;

/** Each feature's tables in one database, for tests that play several parts by hand. */
public record Store(Database database, Backlog backlog) {
    private Store(Database database) {
        this(database, new Backlog(database));
    }

    public static Store open(DataSource pool, String schema, boolean mayMigrate) {
        return new Store(Schema.open(pool, schema, mayMigrate));
    }

    public static Store open(DataSource pool, boolean mayMigrate) {
        return open(pool, null, mayMigrate);
    }

    /** Does not look at the schema's version. */
    public static Store attach(DataSource pool) {
        return new Store(Database.inspect(pool, null));
    }

    public Moved move(int maxEvents, long maxBytes) {
        return new Move(database).run(maxEvents, maxBytes);
    }

    public void runRetention(HistorySettings settings) {
        new Retention(database, settings, new Troubles(), new Memory()).run();
    }

    public TopicLanes lanes() {
        return new TopicLanes(database);
    }

    public Batches batches() {
        return new Batches(database);
    }

    public Routes routes() {
        return new Routes(database);
    }

    public ParkedActions actions() {
        return new ParkedActions(database);
    }

    public TopicActions topics() {
        return new TopicActions(database);
    }

    public ParkedEvents parked() {
        return new ParkedEvents(database);
    }

    public EventSearch search() {
        return new EventSearch(database);
    }

    public EventDetails details() {
        return new EventDetails(database);
    }

    public AuditTrail audit() {
        return new AuditTrail(database);
    }

    public Statistics statistics() {
        return new Statistics(database);
    }

    public Log log() {
        return new Log(database);
    }

    public Tokens tokens() {
        return new Tokens(database);
    }

    public Erasures erasures() {
        return new Erasures(database);
    }

    public Resends resends() {
        return new Resends(database);
    }

    public ResendLanes resendLanes() {
        return new ResendLanes(database);
    }

    public Schema schema() {
        return new Schema(database);
    }

    public Partitions partitions() {
        return new Partitions(database);
    }

    public ScheduledEvents scheduled() {
        return new ScheduledEvents(database);
    }
}
