package org.eeoutbox.transports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.nats.client.Connection;
import io.nats.client.JetStreamSubscription;
import io.nats.client.Message;
import io.nats.client.Nats;
import io.nats.client.Options;
import io.nats.client.PushSubscribeOptions;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.api.DeliverPolicy;
import io.nats.client.api.StreamConfiguration;
import io.nats.client.impl.Headers;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.eeoutbox.Envelope;
import org.eeoutbox.Payload;
import org.eeoutbox.testing.Daemon;
import org.eeoutbox.testing.Proxy;
import org.eeoutbox.testing.Scratch;

/** One NATS server with JetStream and a login. Each subject has a stream of its own. */
final class NatsBroker implements TestBroker {
    final Path folder = Scratch.folder("nats");
    final int port = Scratch.port();
    private final Proxy link = new Proxy(port);
    private final Map<String, Long> read = new HashMap<>();
    private Daemon daemon;

    NatsBroker(String moreSettings) throws IOException {
        Files.writeString(folder.resolve("nats.conf"), """
                listen: 127.0.0.1:%s
                max_payload: 5MB
                jetstream {store_dir: data}
                authorization {users: [
                  {user: relay, password: "p@ss/word"}
                  {user: sender, password: s, permissions: {publish: ["strict.>", "$JS.API.STREAM.LIST"], subscribe: "_INBOX.>"}}
                  {user: reader, password: r, permissions: {publish: ["$JS.API.>", "$JS.FC.>"], subscribe: "_INBOX.>"}}
                ]}
                """.formatted(port) + moreSettings);
    }

    @Override
    public void start() {
        daemon = new Daemon(folder.resolve("broker.log"), Map.of(), List.of("nats-server", "-c", "nats.conf"))
                .await("Server is ready");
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
        return Map.of("url", "nats://127.0.0.1:" + link.port(), "user", "relay", "password", "p@ss/word");
    }

    Connection connect() throws Exception {
        return Nats.connect(new Options.Builder()
                .server("nats://127.0.0.1:" + port)
                .userInfo("relay", "p@ss/word")
                .connectionTimeout(30_000)
                .build());
    }

    static String streamOf(String subject) {
        return subject.replace('.', '_');
    }

    @Override
    public void create(String subject) throws Exception {
        create(subject, stream -> stream);
    }

    void create(String subject, UnaryOperator<StreamConfiguration.Builder> settings) throws Exception {
        try (Connection nats = connect()) {
            nats.jetStreamManagement()
                    .addStream(settings.apply(StreamConfiguration.builder()
                                    .name(streamOf(subject))
                                    .subjects(subject, subject + ".other"))
                            .build());
        }
    }

    @Override
    public List<Envelope> read(String subject) throws Exception {
        try (Connection nats = connect()) {
            long last = nats.jetStreamManagement()
                    .getStreamInfo(streamOf(subject))
                    .getStreamState()
                    .getLastSequence();
            long sequence = requireNonNullElse(read.put(subject, last), 0L);
            JetStreamSubscription messages = nats.jetStream()
                    .subscribe(
                            subject,
                            PushSubscribeOptions.builder()
                                    .ordered(true)
                                    .configuration(ConsumerConfiguration.builder()
                                            .deliverPolicy(DeliverPolicy.ByStartSequence)
                                            .startSequence(sequence + 1)
                                            .build())
                                    .build());
            var all = new ArrayList<Envelope>();
            while (sequence < last) {
                Message message = messages.nextMessage(60_000);
                sequence = message.metaData().streamSequence();
                all.add(envelope(message));
            }
            return all;
        }
    }

    /** As the manual tells a consumer to read it. */
    private static Envelope envelope(Message message) {
        Headers given = message.getHeaders();
        UnaryOperator<String> decoded = name ->
                given.containsKey(name) ? URLDecoder.decode(given.getFirst(name).replace("+", "%2B"), UTF_8) : null;
        var headers = new HashMap<String, Object>();
        given.keySet().stream()
                .filter(name -> !name.matches("(ce|Nats)-.*"))
                .forEach(name -> headers.put(name, given.getFirst(name)));
        for (String name :
                given.containsKey("ce-encoded") ? given.getFirst("ce-encoded").split(",") : new String[0]) {
            headers.remove(name.replace(':', '_'));
            headers.put(name, decoded.apply(name.replace(':', '_')));
        }
        assertThat(headers.remove("traceparent")).isEqualTo(decoded.apply("ce-traceparent"));
        return new Envelope(
                UUID.fromString(decoded.apply("ce-id")),
                decoded.apply("ce-type"),
                decoded.apply("ce-source"),
                Instant.parse(decoded.apply("ce-time")),
                Long.parseLong(decoded.apply("ce-sequence")),
                decoded.apply("ce-subject"),
                decoded.apply("ce-tenant"),
                decoded.apply("ce-dataversion"),
                decoded.apply("ce-traceparent"),
                headers,
                Payload.of(requireNonNullElse(message.getData(), new byte[0]), decoded.apply("ce-datacontenttype")));
    }

    @Override
    public void sendForeign(String subject) throws Exception {
        try (Connection nats = connect()) {
            nats.jetStream().publish(subject, new Headers().put("origin", "legacy"), "{\"a\": 1}".getBytes(UTF_8));
        }
    }

    @Override
    public boolean sendObject(String queue) {
        return false;
    }
}
