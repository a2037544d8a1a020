package org.eeoutbox.internal.web.console;

import static java.util.Objects.requireNonNull;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.eeoutbox.internal.web.Verdict;
import org.eeoutbox.internal.web.Words;
import org.eeoutbox.operations.Consumers;
import org.eeoutbox.status.AuditEntry;
import org.eeoutbox.status.Causes;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.FeedConsumer;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.ParkedFilter;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.Traffic;

@Named("overview")
@RequestScoped
public class OverviewView extends View {
    private static final int CAUSES = 3;
    private static final int TOPICS = 500;

    @Inject
    private Consumers consumers;

    private Status status = new Status(Instant.EPOCH, List.of(), List.of(), List.of(), true);
    private List<LaneLine> lines = List.of();
    private List<Incident> incidents = List.of();
    private List<FeedConsumer> readers = List.of();
    private List<Causes.Cause> causes = List.of();
    private Traffic.Range range = Traffic.Range.HOUR;
    private Traffic traffic = new Traffic(1, List.of());

    @Override
    void load() {
        range = query.range();
        status = inspection.status();
        lines = LaneLine.of(status);
        if (status.total().parked() > 0) {
            causes = inspection.causesWithoutHeld(ParkedFilter.ALL).causes();
        }
        incidents = Incidents.of(
                status,
                lines,
                causes,
                () -> inspection
                        .audit(new AuditEntry.Filter(null, "pause", null), new Paging(null, Paging.MAX_LIMIT))
                        .items());
        if (!me.isLimited()) {
            traffic = inspection.traffic(range, status);
            readers = consumers.list();
        }
    }

    public Verdict getVerdict() {
        return Verdict.of(status);
    }

    public List<Incident> getIncidents() {
        return incidents;
    }

    public boolean isScheduledExact() {
        return status.scheduledExact();
    }

    public Counts getTotal() {
        return status.total();
    }

    public List<Causes.Cause> getCauses() {
        return causes.subList(0, Math.min(CAUSES, causes.size()));
    }

    public List<LaneLine> getTopics() {
        return lines(Endpoint.Kind.DESTINATION).limit(TOPICS).toList();
    }

    public long getMoreTopics() {
        return lines(Endpoint.Kind.DESTINATION).skip(TOPICS).count();
    }

    public List<LaneLine> getConsumers() {
        return lines(Endpoint.Kind.CONSUMER).toList();
    }

    public List<LaneLine> getReceivers() {
        return lines(Endpoint.Kind.RECEIVER).toList();
    }

    public List<FeedConsumer> getReaders() {
        return readers;
    }

    private Stream<LaneLine> lines(Endpoint.Kind kind) {
        return lines.stream().filter(line -> line.lane().is(kind));
    }

    public String nextAttempt(LaneStatus topic) {
        Instant next = requireNonNull(topic.stall()).nextAttempt();
        long seconds = next == null ? 0 : Duration.between(status.at(), next).toSeconds();
        return seconds <= 0 ? "now" : "in " + Words.duration(seconds);
    }

    public boolean isDay() {
        return range == Traffic.Range.DAY;
    }

    public long getSent() {
        return traffic.points().stream().mapToLong(Traffic.Point::sent).sum();
    }

    public String getThroughputChart() {
        return Charts.throughput(traffic, me.getZone());
    }

    public String getBacklogChart() {
        return Charts.backlog(traffic, me.getZone());
    }
}
