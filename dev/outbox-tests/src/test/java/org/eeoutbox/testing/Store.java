package org.eeoutbox.testing;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.eeoutbox.internal.audit.AuditTrail;
import org.eeoutbox.internal.config.HistorySettings;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.control.LaneActions;
import org.eeoutbox.internal.control.MissedEvents;
import org.eeoutbox.internal.control.Rewinds;
import org.eeoutbox.internal.erasure.Erasures;
import org.eeoutbox.internal.feed.Tokens;
import org.eeoutbox.internal.handler.Handlers;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.lane.Batch;
import org.eeoutbox.internal.lane.Batches;
import org.eeoutbox.internal.lane.Claim;
import org.eeoutbox.internal.lane.DueLane;
import org.eeoutbox.internal.lane.DueQueries;
import org.eeoutbox.internal.lane.Entry;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.LaneLeases;
import org.eeoutbox.internal.lane.Lanes;
import org.eeoutbox.internal.lane.Outcome;
import org.eeoutbox.internal.lane.Settlement;
import org.eeoutbox.internal.log.Log;
import org.eeoutbox.internal.log.Move;
import org.eeoutbox.internal.log.Moved;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.node.Memory;
import org.eeoutbox.internal.node.Troubles;
import org.eeoutbox.internal.parking.ParkedActions;
import org.eeoutbox.internal.parking.ParkedEvents;
import org.eeoutbox.internal.release.Presence;
import org.eeoutbox.internal.resend.Resends;
import org.eeoutbox.internal.retention.Partitions;
import org.eeoutbox.internal.retention.Retention;
import org.eeoutbox.internal.scheduled.ScheduledEvents;
import org.eeoutbox.internal.schema.Schema;
import org.eeoutbox.internal.search.EventDetails;
import org.eeoutbox.internal.search.EventSearch;
import org.eeoutbox.internal.status.Backlog;
import org.eeoutbox.internal.status.Statistics;
import org.eeoutbox.internal.trace.Spans;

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

    public DueQueries due() {
        return new DueQueries(database);
    }

    /** A topic's first lane, if that is due for a node. */
    public Optional<DueLane> due(String topic, String node) {
        return lanesOf(topic).stream().findFirst().flatMap(lane -> due().one(lane.id(), node));
    }

    /** Records a turn whose batch had just the events of its outcomes, as the node "node". */
    public boolean settle(Claim claim, boolean fromHeld, Settlement turn) {
        List<Entry> entries = turn.outcomes().stream().map(Outcome::entry).toList();
        return leases("node", Duration.ofHours(1))
                .settle(claim, fromHeld ? Batch.ofHeld(entries) : Batch.ofLog(entries), turn, null);
    }

    /** Says what a node with these settings has, given as {@code route.t.destination=none}. It has no relay at work. */
    public Presence declare(String... settings) {
        var properties = new HashMap<>(Map.of("outbox.broker.url", "tcp://127.0.0.1:1"));
        Stream.of(settings)
                .map(setting -> setting.split("=", 2))
                .forEach(pair -> properties.put("outbox." + pair[0], pair[1]));
        Settings read = Settings.read(properties, "test");
        var none = new Handlers(List.of(), read.handlers(), database, Clock.SYSTEM, Runnable::run, Spans.NONE);
        var presence = new Presence(database, read, none, Clock.SYSTEM, new Random(), () -> {});
        presence.start();
        return presence;
    }

    public LaneLeases leases(String node, Duration length) {
        return new LaneLeases(database, node, length, Clock.SYSTEM);
    }

    /** A topic's lanes of every kind, oldest first. */
    public List<Lane> lanesOf(String topic) {
        return database.autoCommit(sql -> Lanes.ofTopic(sql, topic));
    }

    public Batches batches() {
        return new Batches(database);
    }

    public Rewinds rewinds() {
        return new Rewinds(database);
    }

    public MissedEvents missed() {
        return new MissedEvents(database);
    }

    public ParkedActions actions() {
        return new ParkedActions(database);
    }

    public LaneActions lanes() {
        return new LaneActions(database);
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
