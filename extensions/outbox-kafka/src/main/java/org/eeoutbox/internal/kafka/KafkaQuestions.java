package org.eeoutbox.internal.kafka;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.eeoutbox.OutboxException;
import org.eeoutbox.spi.DestinationReport;

/** Asks through an admin client, since a producer has the broker create any topic that it asks about. */
final class KafkaQuestions {
    private final Admin admin;

    KafkaQuestions(Map<String, Object> producerConfig) {
        var config = new HashMap<>(producerConfig);
        String timeout = String.valueOf(config.get("max.block.ms"));
        config.put("default.api.timeout.ms", timeout);
        config.put("request.timeout.ms", timeout);
        admin = Admin.create(config);
    }

    Optional<String> clusterId() throws InterruptedException {
        return Optional.ofNullable(await(admin.describeCluster().clusterId()));
    }

    TopicDescription describe(String topic) throws InterruptedException {
        return requireNonNull(
                await(admin.describeTopics(List.of(topic)).allTopicNames()).get(topic));
    }

    DestinationReport inspect(String topic) throws InterruptedException {
        try {
            describe(topic);
        } catch (OutboxException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException) {
                return DestinationReport.flawed(
                        "Kafka has no topic " + topic + ", and nobody would read one that it made for a typo");
            }
            throw e;
        }
        return cleanupPolicy(topic).contains("compact")
                ? DestinationReport.flawed(
                        "the topic " + topic + " is compacted, and keeps only each key's last record")
                : DestinationReport.NOTHING_KNOWN;
    }

    /** Empty for a user who may write to the topic and not read its settings. */
    private String cleanupPolicy(String topic) throws InterruptedException {
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        try {
            return await(admin.describeConfigs(List.of(resource)).all()).values().stream()
                    .flatMap(settings -> Stream.ofNullable(settings.get("cleanup.policy")))
                    .map(ConfigEntry::value)
                    .collect(Collectors.joining());
        } catch (OutboxException e) {
            if (e.getCause() instanceof AuthorizationException) {
                return "";
            }
            throw e;
        }
    }

    private static <T> T await(KafkaFuture<T> answer) throws InterruptedException {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw new OutboxException("Kafka cannot be reached, or refuses", requireNonNull(e.getCause()));
        }
    }

    void close() {
        admin.close(Duration.ZERO);
    }
}
