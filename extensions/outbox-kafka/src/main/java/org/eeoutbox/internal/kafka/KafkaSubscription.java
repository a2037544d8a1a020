package org.eeoutbox.internal.kafka;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.spi.DestinationReport;
import org.eeoutbox.spi.Incoming;
import org.eeoutbox.spi.Source;
import org.eeoutbox.spi.Subscription;
import org.jspecify.annotations.Nullable;

/**
 * Reads all partitions of a topic, in no consumer group. Its offsets are stored with the events, so none is taken twice.
 *
 * <p>Its position is the topic's id, followed by each partition's next offset, or -1 for its beginning.
 */
final class KafkaSubscription implements Subscription {
    private final String topic;
    private final KafkaQuestions questions;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final String topicId;
    private final List<Long> offsets = new ArrayList<>();
    private final Deque<ConsumerRecord<byte[], byte[]>> fetched = new ArrayDeque<>();

    /** The client allows one thread at a time. */
    private final ReentrantLock inUse = new ReentrantLock();

    KafkaSubscription(Map<String, Object> producerConfig, Source source) throws InterruptedException {
        topic = source.name();
        questions = new KafkaQuestions(producerConfig);
        try {
            topicId = questions.describe(topic).topicId().toString();
            consumer = new KafkaConsumer<>(
                    config(producerConfig), new ByteArrayDeserializer(), new ByteArrayDeserializer());
        } catch (InterruptedException | RuntimeException e) {
            questions.close();
            throw e;
        }
        // A topic that was made anew counts from its own beginning.
        String[] stored = requireNonNullElse(source.position(), "").split(" ", -1);
        if (stored[0].equals(topicId)) {
            Stream.of(stored).skip(1).map(Long::valueOf).forEach(offsets::add);
        }
    }

    private static Map<String, Object> config(Map<String, Object> producerConfig) {
        var config = new HashMap<>(producerConfig);
        config.keySet().retainAll(ConsumerConfig.configNames());
        config.remove("interceptor.classes");
        config.put("enable.auto.commit", false);
        config.put("allow.auto.create.topics", false);
        config.put("isolation.level", "read_committed");
        config.put("auto.offset.reset", "none");
        config.put("fetch.max.bytes", 4 << 20);
        config.put("default.api.timeout.ms", String.valueOf(producerConfig.get("max.block.ms")));
        return config;
    }

    @Override
    public @Nullable Incoming next(Duration wait) throws InterruptedException {
        if (fetched.isEmpty()) {
            poll(wait);
        }
        ConsumerRecord<byte[], byte[]> record = fetched.poll();
        if (record == null) {
            return null;
        }
        offsets.set(record.partition(), record.offset() + 1);
        var properties = new LinkedHashMap<String, Object>();
        String contentType = null;
        for (Header header : record.headers()) {
            String value = header.value() == null ? "" : Text.orHex(header.value());
            if (header.key().equalsIgnoreCase("content-type")) {
                contentType = value;
            } else {
                properties.put(header.key(), value);
            }
        }
        String id = topicId + "/" + record.partition() + "/" + record.offset();
        return new Incoming(
                properties,
                new Incoming.Fields(
                        id, null, record.key() == null ? null : Text.orHex(record.key()), contentType, null),
                requireNonNullElse(record.value(), new byte[0]),
                null);
    }

    private void poll(Duration wait) throws InterruptedException {
        inUse.lock();
        try {
            if (consumer.assignment().isEmpty()) {
                assign();
            }
            consumer.poll(wait).forEach(fetched::add);
            if (fetched.isEmpty() && !wait.isZero()) {
                // Past transactions' markers, which retention could otherwise remove from under the stored offset.
                consumer.assignment()
                        .forEach(partition -> offsets.set(partition.partition(), consumer.position(partition)));
            }
        } catch (OffsetOutOfRangeException e) {
            throw new OutboxException(
                    "Kafka has removed records of " + topic
                            + " that were not received. To go on with the earliest that it has, give the receiver another name",
                    e);
        } finally {
            inUse.unlock();
        }
    }

    /** Takes on the partitions that are new. */
    private void assign() throws InterruptedException {
        TopicDescription found = questions.describe(topic);
        if (!found.topicId().toString().equals(topicId)) {
            throw new OutboxException("The topic " + topic + " has been made anew");
        }
        int known = consumer.assignment().size();
        List<TopicPartition> all = IntStream.range(0, found.partitions().size())
                .mapToObj(number -> new TopicPartition(topic, number))
                .toList();
        if (all.size() > known) {
            consumer.assign(all);
            for (TopicPartition partition : all.subList(known, all.size())) {
                if (offsets.size() <= partition.partition()) {
                    offsets.add(-1L);
                }
                long offset = offsets.get(partition.partition());
                if (offset < 0) {
                    consumer.seekToBeginning(List.of(partition));
                } else {
                    consumer.seek(partition, offset);
                }
            }
        }
    }

    @Override
    public String position() {
        return topicId + offsets.stream().map(offset -> " " + offset).collect(Collectors.joining());
    }

    // A poll returns nothing, and no error, while the cluster is away.
    @Override
    public DestinationReport inspect() throws InterruptedException {
        inUse.lock();
        try {
            assign();
            long behind = consumer.endOffsets(consumer.assignment()).entrySet().stream()
                    .mapToLong(end -> end.getValue() - consumer.position(end.getKey()))
                    .sum();
            return DestinationReport.ofQueue(Math.max(0, behind) + fetched.size(), 1);
        } finally {
            inUse.unlock();
        }
    }

    @Override
    public void close() {
        consumer.wakeup();
        questions.close();
        inUse.lock();
        try {
            consumer.close();
        } finally {
            inUse.unlock();
        }
    }
}
