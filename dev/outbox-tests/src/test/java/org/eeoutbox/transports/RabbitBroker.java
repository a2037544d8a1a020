package org.eeoutbox.transports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.LongString;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.eeoutbox.Envelope;
import org.eeoutbox.Payload;
import org.eeoutbox.testing.Daemon;
import org.eeoutbox.testing.Processes;
import org.eeoutbox.testing.Proxy;
import org.eeoutbox.testing.Scratch;

/** RabbitMQ with quorum queues, and a second listener with a self-signed certificate for {@code localhost}. */
final class RabbitBroker implements TestBroker {
    static final String PASSWORD = "p@ss/word";
    private static final Path PROGRAMS = Path.of(System.getenv().getOrDefault("RABBITMQ_BIN", "/usr/lib/rabbitmq/bin"));
    private static final String ON_LOOPBACK =
            "-kernel inet_dist_use_interface {127,0,0,1} +sbwt none +sbwtdcpu none +sbwtdio none";
    private static final String PREFIX = "cloudEvents_";

    final int tlsPort = Scratch.port();
    final Path folder = Scratch.folder("rabbitmq");
    private final int port = Scratch.port();
    private final Proxy link = new Proxy(port);
    private final Map<String, String> environment = new HashMap<>();
    private final Daemon portMapper;
    private Daemon daemon;

    RabbitBroker() throws Exception {
        Processes.run(new ProcessBuilder(
                        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -days 2 -subj /CN=localhost"
                                .split(" "))
                .directory(folder.toFile()));
        Files.writeString(folder.resolve("rabbitmq.conf"), """
                listeners.tcp.1 = 127.0.0.1:%s
                listeners.ssl.1 = 127.0.0.1:%s
                ssl_options.certfile = cert.pem
                ssl_options.keyfile = key.pem
                ssl_options.cacertfile = cert.pem
                default_user = relay
                default_pass = %s
                max_message_size = 5242880
                """.formatted(port, tlsPort, PASSWORD)
                .replaceAll("\\w+\\.pem", folder + "/$0"));
        String mapperPort = "" + Scratch.port();
        environment.putAll(Map.of(
                "HOME",
                folder.toString(),
                "ERL_EPMD_PORT",
                mapperPort,
                "ERL_EPMD_ADDRESS",
                "127.0.0.1",
                "ERL_FLAGS",
                ON_LOOPBACK,
                "RABBITMQ_NODENAME",
                "outbox@localhost",
                "RABBITMQ_DIST_PORT",
                "" + Scratch.port(),
                "RABBITMQ_ADVANCED_CONFIG_FILE",
                folder + "/none.config",
                "RABBITMQ_CONF_ENV_FILE",
                folder + "/none.conf"));
        environment.putAll(Map.of(
                "RABBITMQ_CONFIG_FILE",
                folder + "/rabbitmq.conf",
                "RABBITMQ_ENABLED_PLUGINS_FILE",
                folder + "/plugins",
                "RABBITMQ_MNESIA_BASE",
                folder + "/data",
                "RABBITMQ_LOG_BASE",
                folder.toString(),
                "RABBITMQ_LOGS",
                "-",
                // Has the script become the server.
                "RUNNING_UNDER_SYSTEMD",
                "true"));
        // Our own child: the one that Erlang would start stays behind.
        portMapper = new Daemon(folder.resolve("epmd.log"), environment, List.of("epmd", "-d", "-port", mapperPort))
                .await("epmd running");
    }

    @Override
    public void start() {
        daemon = new Daemon(folder.resolve("broker.log"), environment, List.of(PROGRAMS + "/rabbitmq-server"))
                .await("Server startup complete");
    }

    String control(String... arguments) throws Exception {
        var command = new ProcessBuilder(Stream.concat(Stream.of(PROGRAMS + "/rabbitmqctl", "-q"), Stream.of(arguments))
                .toList());
        command.environment().putAll(environment);
        return Processes.run(command);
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
        return Map.of("url", "amqp://127.0.0.1:" + link.port(), "user", "relay", "password", PASSWORD);
    }

    interface Work<T> {
        T run(Channel channel) throws Exception;
    }

    <T> T onChannel(Work<T> work) throws Exception {
        var factory = new ConnectionFactory();
        factory.setUri("amqp://127.0.0.1:" + port);
        factory.setUsername("relay");
        factory.setPassword(PASSWORD);
        factory.setAutomaticRecoveryEnabled(false);
        try (Connection connection = factory.newConnection()) {
            return work.run(connection.createChannel());
        }
    }

    @Override
    public void create(String queue) throws Exception {
        onChannel(channel -> channel.queueDeclare(queue, true, false, false, Map.of("x-queue-type", "quorum")));
    }

    /** RabbitMQ 3.10 saves its directory of quorum queues half a second late, and a kill before that breaks a new queue. */
    @Override
    public void awaitQueuesSaved() throws Exception {
        control("eval", "[dets:sync(Table) || Table <- dets:all()].");
    }

    @Override
    public List<Envelope> read(String queue) throws Exception {
        return onChannel(channel -> {
            channel.basicPublish(
                    "", queue, new AMQP.BasicProperties.Builder().type("end").build(), new byte[0]);
            var arrived = new LinkedBlockingQueue<Delivery>();
            channel.basicQos(1000);
            channel.basicConsume(queue, (tag, delivery) -> arrived.add(delivery), tag -> {});
            var all = new ArrayList<Envelope>();
            while (true) {
                Delivery delivery = arrived.poll(60, TimeUnit.SECONDS);
                boolean end = delivery.getProperties().getType().equals("end");
                if (end || all.size() % 200 == 0) {
                    channel.basicAck(delivery.getEnvelope().getDeliveryTag(), true);
                }
                if (end) {
                    return all;
                }
                all.add(envelope(delivery.getProperties(), delivery.getBody()));
            }
        });
    }

    static Envelope envelope(AMQP.BasicProperties properties, byte[] body) {
        assertThat(properties.getDeliveryMode()).isEqualTo(2);
        var attributes = new HashMap<String, String>();
        var headers = new HashMap<String, Object>();
        properties.getHeaders().forEach((name, value) -> {
            if (name.startsWith(PREFIX)) {
                attributes.put(name.substring(PREFIX.length()), value.toString());
            } else if (!name.equals("x-delivery-count")) {
                headers.put(name, value instanceof LongString ? value.toString() : value);
            }
        });
        Optional.ofNullable(properties.getCorrelationId()).ifPresent(id -> headers.put(Envelope.CORRELATION_ID, id));
        Optional.ofNullable(properties.getPriority()).ifPresent(priority -> headers.put("JMSPriority", priority));
        Optional.ofNullable(properties.getReplyTo()).ifPresent(queue -> headers.put("JMSReplyTo", queue));
        assertThat(properties.getExpiration() != null).isEqualTo(headers.containsKey("JMSExpiration"));
        assertThat(headers.remove("traceparent")).isEqualTo(attributes.get("traceparent"));
        return new Envelope(
                UUID.fromString(properties.getMessageId()),
                properties.getType(),
                attributes.get("source"),
                Instant.parse(attributes.get("time")),
                Long.parseLong(attributes.get("sequence")),
                attributes.get("subject"),
                attributes.get("tenant"),
                attributes.get("dataversion"),
                attributes.get("traceparent"),
                headers,
                Payload.of(body, properties.getContentType()));
    }

    @Override
    public void close() throws Exception {
        TestBroker.super.close();
        portMapper.kill();
    }

    @Override
    public void sendForeign(String queue) throws Exception {
        onChannel(channel -> {
            channel.confirmSelect();
            channel.basicPublish(
                    "",
                    queue,
                    new AMQP.BasicProperties.Builder()
                            .headers(Map.of("origin", "legacy", "x-list", List.of(1, 2)))
                            .build(),
                    "{\"a\": 1}".getBytes(UTF_8));
            return channel.waitForConfirms();
        });
    }

    @Override
    public boolean sendObject(String queue) {
        return false;
    }
}
