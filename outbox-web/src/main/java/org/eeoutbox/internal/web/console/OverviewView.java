package org.eeoutbox.internal.web.console;

import static java.util.Objects.requireNonNull;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Named;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.eeoutbox.internal.web.Verdict;
import org.eeoutbox.internal.web.Words;
import org.eeoutbox.status.Causes;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.ParkedFilter;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.TopicStatus;
import org.eeoutbox.status.Traffic;
import org.eeoutbox.status.Trouble;

@Named("overview")
@RequestScoped
public class OverviewView extends View {
    private static final int CAUSES = 3;
    private static final int TOPICS = 500;
    private static final int STALLS = 10;

    private Status status = new Status(Instant.EPOCH, List.of(), List.of(), true);
    private List<Causes.Cause> causes = List.of();
    private Traffic.Range range = Traffic.Range.HOUR;
    private Traffic traffic = new Traffic(1, List.of());

    /** Topics that are stalled for one reason, as all are when the broker is down. */
    public record Stalled(String reason, List<TopicStatus> topics, int more) {}

    @Override
    void load() {
        range = query.range();
        status = inspection.status();
        if (status.total().parked() > 0) {
            causes = inspection.causes(ParkedFilter.ALL).causes();
        }
        if (!inspection.tenants().isLimited()) {
            traffic = inspection.traffic(range, status);
        }
    }

    public Verdict getVerdict() {
        return Verdict.of(status);
    }

    public List<Trouble> getTroubles() {
        return status.troubles();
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

    public List<Stalled> getStalled() {
        return status.topics().stream()
                .filter(TopicStatus::stalled)
                .collect(Collectors.groupingBy(
                        topic -> requireNonNull(topic.stall()).reason(), TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(group -> new Stalled(
                        group.getKey(),
                        group.getValue().stream().limit(STALLS).toList(),
                        Math.max(0, group.getValue().size() - STALLS)))
                .limit(STALLS)
                .toList();
    }

    /** Those in trouble come first. */
    public List<TopicStatus> getTopics() {
        return status.topics().stream()
                .sorted(Comparator.comparing((TopicStatus topic) -> !topic.stalled())
                        .thenComparing(topic -> condition(topic).equals("flowing")))
                .limit(TOPICS)
                .toList();
    }

    public int getMoreTopics() {
        return Math.max(0, status.topics().size() - TOPICS);
    }

    public String condition(TopicStatus topic) {
        if (topic.paused()) {
            return "paused";
        }
        if (topic.stall() != null) {
            return "stalled";
        }
        if (topic.counts().parked() > 0) {
            return "parked";
        }
        if (Verdict.isLate(topic)) {
            return "behind";
        }
        return topic.counts().retrying() > 0 ? "retrying" : "flowing";
    }

    public String nextAttempt(TopicStatus topic) {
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
        return Charts.throughput(traffic);
    }

    public String getBacklogChart() {
        return Charts.backlog(traffic);
    }
}
