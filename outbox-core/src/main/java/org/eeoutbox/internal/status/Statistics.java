package org.eeoutbox.internal.status;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.status.Totals;
import org.eeoutbox.status.Traffic;

/** Running totals, and the samples of them that the charts are drawn from. */
public final class Statistics {
    private static final String SENT = "SELECT COALESCE(SUM(sent), 0) FROM outbox_lane WHERE kind <> 'RESEND'";
    /** The last sample before a time still describes that time, since none is taken while nothing happens. */
    private static final String LAST_BEFORE =
            "(SELECT at_time FROM (SELECT MAX(taken_at) AS at_time FROM outbox_sample WHERE taken_at <= ?) latest)";

    private final Database database;

    private record Sample(Instant at, long sentInAll, long waiting, long stuck) {}

    public Statistics(Database database) {
        this.database = database;
    }

    public Totals totals() {
        return database.report(sql -> {
            var totals = new Totals(
                    new HashMap<>(),
                    new HashMap<>(),
                    sql.map("SELECT consumer, duplicates FROM outbox_consumer", row -> row.getLong(2)),
                    new HashMap<>(),
                    sql.map("SELECT name, SUM(received) FROM outbox_receiver GROUP BY name", row -> row.getLong(2)));
            sql.each("SELECT topic, sent, repeats FROM outbox_lane WHERE kind = 'DESTINATION'", row -> {
                totals.sent().merge(row.getString(1), row.getLong(2), Long::sum);
                totals.repeats().merge(row.getString(1), row.getLong(3), Long::sum);
            });
            totals.applied()
                    .putAll(sql.map(
                            "SELECT target, SUM(sent) FROM outbox_lane WHERE kind = 'CONSUMER' GROUP BY target",
                            row -> row.getLong(2)));
            return totals;
        });
    }

    public void addDuplicates(String consumer, long count) {
        database.autoCommit(sql -> {
            database.dialect().insertIfAbsent(sql, "INSERT INTO outbox_consumer (consumer) VALUES (?)", consumer);
            return sql.update(
                    "UPDATE outbox_consumer SET duplicates = duplicates + ? WHERE consumer = ?", count, consumer);
        });
    }

    /** Stores the present figures, and drops those that no chart reaches. */
    public void sample() {
        Status status = new Backlog(database).status(Tenants.ALL);
        database.autoCommit(sql -> {
            sql.update(
                    "INSERT INTO outbox_sample (taken_at, sent, waiting, stuck) VALUES (CURRENT_TIMESTAMP, (" + SENT
                            + "), ?, ?)",
                    status.total().waiting(),
                    status.total().stuck());
            return sql.update(
                    "DELETE FROM outbox_sample WHERE taken_at < " + LAST_BEFORE,
                    status.at().minus(Duration.ofHours(25)));
        });
    }

    /** The last step is the one that the status was read in, and ends with it. */
    public Traffic traffic(Traffic.Range range, Status now) {
        long step = range.step().toSeconds();
        Instant start = Instant.ofEpochSecond((now.at().getEpochSecond() / step + 1 - range.steps()) * step);
        List<Sample> samples = database.report(sql -> {
            List<Sample> stored = sql.list(
                    "SELECT * FROM outbox_sample WHERE taken_at >= COALESCE(" + LAST_BEFORE
                            + ", ?) AND taken_at < ? ORDER BY taken_at",
                    row -> new Sample(
                            Sql.instant(row, "taken_at"),
                            row.getLong("sent"),
                            row.getLong("waiting"),
                            row.getLong("stuck")),
                    start,
                    start,
                    now.at());
            long sent = sql.first(SENT, row -> row.getLong(1)).orElseThrow();
            stored.add(new Sample(
                    now.at(), sent, now.total().waiting(), now.total().stuck()));
            return stored;
        });
        var points = new ArrayList<Traffic.Point>();
        var last = new Sample(start, 0, 0, 0);
        int next = 0;
        for (int i = 0; i <= range.steps(); i++) {
            Instant end = start.plusSeconds(i * step);
            long sentBefore = last.sentInAll();
            while (next < samples.size() && !samples.get(next).at().isAfter(end)) {
                last = samples.get(next++);
            }
            points.add(new Traffic.Point(
                    i == range.steps() ? now.at() : end,
                    Math.max(0, last.sentInAll() - sentBefore),
                    last.waiting(),
                    last.stuck()));
        }
        // The first point only says where the totals stood.
        return new Traffic(step, points.subList(1, points.size()));
    }
}
