package org.eeoutbox.transports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cloudevents.CloudEvent;
import io.cloudevents.kafka.CloudEventDeserializer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.eeoutbox.Envelope;
import org.eeoutbox.Payload;
import org.eeoutbox.testing.Daemon;
import org.eeoutbox.testing.Proxy;
import org.eeoutbox.testing.Scratch;

/** One KRaft node. The relay's listener needs a login, and is advertised at the proxy. */
public final class KafkaBroker implements TestBroker {
    private static final int PARTITIONS = 3;

    private final Path folder = Scratch.folder("kafka");
    private final int port = Scratch.port();
    private final int relayPort = Scratch.port();
    private final Proxy link = new Proxy(relayPort);
    private Daemon daemon;

    public KafkaBroker() throws IOException {
        int controller = Scratch.port();
        Files.writeString(folder.resolve("server.properties"), """
                process.roles=broker,controller
                node.id=1
                controller.quorum.voters=1@127.0.0.1:%1$s
                controller.listener.names=CONTROLLER
                inter.broker.listener.name=DIRECT
                listeners=CONTROLLER://127.0.0.1:%1$s,DIRECT://127.0.0.1:%2$s,RELAY://127.0.0.1:%3$s
                advertised.listeners=DIRECT://127.0.0.1:%2$s,RELAY://127.0.0.1:%4$s
                listener.security.protocol.map=CONTROLLER:PLAINTEXT,DIRECT:PLAINTEXT,RELAY:SASL_PLAINTEXT
                listener.name.relay.sasl.enabled.mechanisms=PLAIN
                listener.name.relay.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_relay='p"a;ss';
                log.dirs=data
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                group.initial.rebalance.delay.ms=0
                auto.create.topics.enable=true
                message.max.bytes=5242880
                broker.heartbeat.interval.ms=500
                broker.session.timeout.ms=4000
                """.formatted(controller, port, relayPort, link.port()));
    }

    public static void main(String[] args) throws Exception {
        String[] format = {"format", "--ignore-formatted", "-t", "b3V0Ym94LXRlc3RzLTAwMQ", "-c", "server.properties"};
        kafka.tools.StorageTool.execute(format, System.out);
        new kafka.server.KafkaRaftServer(
                        kafka.server.KafkaConfig.fromProps(
                                org.apache.kafka.common.utils.Utils.loadProps("server.properties")),
                        org.apache.kafka.common.utils.Time.SYSTEM)
                .startup();
        System.out.println("broker ready");
        Thread.currentThread().join();
    }

    @Override
    public void start() {
        daemon = Daemon.java(folder.resolve("broker.log"), KafkaBroker.class).await("broker ready");
    }

    @Override
    public void kill() {
        daemon.kill();
    }

    @Override
    public Proxy link() {
        return link;
    }

    @Override
    public Map<String, String> settings() {
        return Map.of(
                "url",
                "kafka://127.0.0.1:" + link.port() + "?security.protocol=SASL_PLAINTEXT",
                "user",
                "relay",
                "password",
                "p\"a;ss");
    }

    public Map<String, Object> direct() {
        return Map.of("bootstrap.servers", "127.0.0.1:" + port, "enable.metrics.push", false);
    }

    @Override
    public void create(String topic) throws Exception {
        create(topic, Map.of());
    }

    void create(String topic, Map<String, String> settings) throws Exception {
        try (Admin admin = Admin.create(direct())) {
            admin.createTopics(List.of(new NewTopic(topic, PARTITIONS, (short) 1).configs(settings)))
                    .all()
                    .get();
        }
    }

    /** From the start each time, through the CloudEvents SDK. */
    @Override
    public List<Envelope> read(String topic) {
        return records(topic, new CloudEventDeserializer()).stream()
                .map(KafkaBroker::envelope)
                .toList();
    }

    public <T> List<ConsumerRecord<String, T>> records(String topic, Deserializer<T> values) {
        try (var consumer = new KafkaConsumer<>(direct(), new StringDeserializer(), values)) {
            List<TopicPartition> partitions = IntStream.range(0, PARTITIONS)
                    .mapToObj(n -> new TopicPartition(topic, n))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            long count = consumer.endOffsets(partitions).values().stream()
                    .mapToLong(Long::longValue)
                    .sum();
            var all = new ArrayList<ConsumerRecord<String, T>>();
            while (all.size() < count) {
                consumer.poll(Duration.ofSeconds(1)).forEach(all::add);
            }
            return all;
        }
    }

    private static Envelope envelope(ConsumerRecord<String, CloudEvent> record) {
        CloudEvent event = record.value();
        assertThat(record.key()).isEqualTo(event.getSubject());
        var headers = new HashMap<String, Object>();
        record.headers().forEach(header -> headers.put(header.key(), new String(header.value(), UTF_8)));
        assertThat(headers.remove("traceparent")).isEqualTo(event.getExtension("traceparent"));
        headers.keySet().removeIf(name -> name.startsWith("ce_") || name.equals("content-type"));
        return new Envelope(
                UUID.fromString(event.getId()),
                event.getType(),
                event.getSource().toString(),
                event.getTime().toInstant(),
                Long.parseLong((String) event.getExtension("sequence")),
                event.getSubject(),
                (String) event.getExtension("tenant"),
                (String) event.getExtension("dataversion"),
                (String) event.getExtension("traceparent"),
                headers,
                Payload.of(
                        event.getData() == null ? new byte[0] : event.getData().toBytes(), event.getDataContentType()));
    }

    @Override
    public void sendForeign(String topic) throws Exception {
        try (var producer = new KafkaProducer<>(direct(), new ByteArraySerializer(), new ByteArraySerializer())) {
            var record = new ProducerRecord<>(topic, new byte[] {0, 7}, "{\"a\": 1}".getBytes(UTF_8));
            record.headers().add("origin", "legacy".getBytes(UTF_8)).add("x-none", null);
            producer.send(record).get();
        }
    }

    @Override
    public boolean sendObject(String queue) {
        return false;
    }
}
