package org.eeoutbox.transports;

import com.google.pubsub.v1.PubsubMessage;
import com.google.pubsub.v1.ReceivedMessage;
import com.google.pubsub.v1.Subscription;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** One subscription's messages, given out by the rules that Google documents for a pull. */
final class PubSubBacklog {
    private static final int MAX_ANSWER = 10_000_000;

    volatile Subscription settings;
    private final List<Entry> entries = new ArrayList<>();
    private Duration skipped = Duration.ZERO;
    private int redeliveries;
    private int extensions;
    private int handedBack;

    private static final class Entry {
        PubsubMessage message;
        /** Null unless it is outstanding. */
        String ackId;

        long deadline;
        boolean delivered;
        boolean acknowledged;
    }

    PubSubBacklog(Subscription settings) {
        this.settings = settings;
    }

    /** The one kind of filter that it knows is {@code attributes:<name>}. */
    synchronized void add(PubsubMessage message) {
        String filter = settings.getFilter();
        if (!settings.getDetached()
                && (filter.isEmpty() || message.containsAttributes(filter.substring("attributes:".length())))) {
            var entry = new Entry();
            entry.message = message;
            entries.add(entry);
            notifyAll();
        }
    }

    /** Waits a moment if it has none. A key has one batch outstanding at a time. */
    synchronized List<ReceivedMessage> pull(int most) throws InterruptedException {
        expire();
        var busy = new HashSet<String>();
        entries.stream().filter(entry -> entry.ackId != null).forEach(entry -> busy.add(keyOf(entry)));
        busy.remove("");
        var batch = new ArrayList<ReceivedMessage>();
        long bytes = 0;
        for (Entry entry : entries) {
            if (entry.ackId == null && !entry.acknowledged && !busy.contains(keyOf(entry))) {
                bytes += entry.message.getSerializedSize();
                if (batch.size() == most || (bytes > MAX_ANSWER && !batch.isEmpty())) {
                    break;
                }
                batch.add(lease(entry));
            }
        }
        if (batch.isEmpty()) {
            wait(20);
        }
        if (!settings.getEnableMessageOrdering()) {
            Collections.reverse(batch);
        }
        return batch;
    }

    private ReceivedMessage lease(Entry entry) {
        redeliveries += entry.delivered ? 1 : 0;
        entry.delivered = true;
        entry.ackId = UUID.randomUUID().toString();
        entry.deadline = in(Math.max(10, settings.getAckDeadlineSeconds()));
        return ReceivedMessage.newBuilder()
                .setAckId(entry.ackId)
                .setMessage(entry.message)
                .build();
    }

    /** A message that comes again brings all later ones of its key, even those that were acknowledged. */
    private void expire() {
        var again = new HashSet<String>();
        for (Entry entry : entries) {
            if ((entry.ackId != null && entry.deadline - in(0) <= 0) || again.contains(keyOf(entry))) {
                entry.ackId = null;
                entry.acknowledged = false;
                again.add(keyOf(entry));
                again.remove("");
            }
        }
    }

    synchronized void acknowledge(Collection<String> ids) {
        outstanding(ids).forEach(entry -> {
            entry.ackId = null;
            entry.acknowledged = true;
        });
        var open = new HashSet<String>();
        entries.removeIf(entry -> {
            if (!entry.acknowledged && !keyOf(entry).isEmpty()) {
                open.add(keyOf(entry));
            }
            return entry.acknowledged && !open.contains(keyOf(entry));
        });
        notifyAll();
    }

    synchronized void setDeadline(Collection<String> ids, int seconds) {
        outstanding(ids).forEach(entry -> entry.deadline = in(seconds));
        extensions += seconds > 0 ? 1 : 0;
        handedBack += seconds > 0 ? 0 : ids.size();
    }

    private Stream<Entry> outstanding(Collection<String> ids) {
        expire();
        Set<String> wanted = new HashSet<>(ids);
        return entries.stream().filter(entry -> wanted.contains(entry.ackId));
    }

    private String keyOf(Entry entry) {
        return settings.getEnableMessageOrdering() ? entry.message.getOrderingKey() : "";
    }

    private long in(int seconds) {
        return System.nanoTime() + skipped.plusSeconds(seconds).toNanos();
    }

    /** Lets this time pass at once, and returns how often deadlines had been extended by then. */
    synchronized int skip(Duration time) {
        skipped = skipped.plus(time);
        expire();
        return extensions;
    }

    synchronized int extensions() {
        return extensions;
    }

    synchronized int handedBack() {
        return handedBack;
    }

    synchronized int redeliveries() {
        return redeliveries;
    }

    synchronized long outstanding() {
        expire();
        return entries.stream().filter(entry -> entry.ackId != null).count();
    }

    synchronized List<PubsubMessage> messages() {
        return entries.stream().map(entry -> entry.message).toList();
    }
}
