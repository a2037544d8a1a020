package org.eeoutbox.transports;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.pubsub.v1.PublishRequest;
import com.google.pubsub.v1.PublisherGrpc;
import com.google.pubsub.v1.PubsubMessage;
import com.google.pubsub.v1.ReceivedMessage;
import com.google.pubsub.v1.SubscriberGrpc;
import com.google.pubsub.v1.Subscription;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.eeoutbox.Envelope;
import org.eeoutbox.Payload;
import org.eeoutbox.testing.Proxy;
import org.eeoutbox.testing.Scratch;

/** {@link PubSubService} on loopback, without TLS or credentials. A queue is a topic with a subscription of its name. */
final class PubSubBroker implements TestBroker {
    final PubSubService service = new PubSubService();
    private final int port = Scratch.port();
    private final Proxy link = new Proxy(port);
    private Server server;

    static String topic(String name) {
        return "projects/shop/topics/" + name;
    }

    static String subscription(String name) {
        return "projects/shop/subscriptions/" + name;
    }

    @Override
    public void start() throws IOException {
        server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
                .addService(PublisherGrpc.bindService(service))
                .addService(SubscriberGrpc.bindService(service))
                .maxInboundMessageSize(10 << 20)
                .maxConcurrentCallsPerConnection(100)
                .build()
                .start();
    }

    @Override
    public void kill() {
        try {
            server.shutdownNow().awaitTermination();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public Proxy link() {
        return link;
    }

    @Override
    public Map<String, String> settings() {
        return Map.of("url", "pubsub://127.0.0.1:" + link.port() + "/shop?emulator=true");
    }

    @Override
    public void create(String queue) {
        subscribe(queue, queue, settings -> settings);
    }

    /** Creates the topic too. The subscription has message ordering, unless the settings turn that off. */
    PubSubBacklog subscribe(String topic, String name, UnaryOperator<Subscription.Builder> settings) {
        var backlog = new PubSubBacklog(settings.apply(Subscription.newBuilder()
                        .setName(subscription(name))
                        .setTopic(topic(topic))
                        .setEnableMessageOrdering(true))
                .build());
        service.subscriptions.put(subscription(name), backlog);
        service.topics.add(topic(topic));
        return backlog;
    }

    PubSubBacklog backlog(String name) {
        return service.subscriptions.get(subscription(name));
    }

    @Override
    public List<Envelope> read(String queue) throws InterruptedException {
        var events = new ArrayList<Envelope>();
        for (List<ReceivedMessage> batch; !(batch = backlog(queue).pull(1000)).isEmpty(); ) {
            batch.forEach(received -> events.add(envelope(received.getMessage())));
            backlog(queue)
                    .acknowledge(batch.stream().map(ReceivedMessage::getAckId).toList());
        }
        return events;
    }

    /** As the binding tells a consumer to read it. */
    private static Envelope envelope(PubsubMessage message) {
        Map<String, String> given = message.getAttributesMap();
        var headers = new HashMap<String, Object>(given);
        headers.keySet().removeIf(name -> name.startsWith("ce-"));
        assertThat(given).containsEntry("ce-specversion", "1.0");
        assertThat(headers.remove("traceparent")).isEqualTo(given.get("ce-traceparent"));
        assertThat(headers.remove("content-type")).isEqualTo(given.get("ce-datacontenttype"));
        return new Envelope(
                UUID.fromString(given.get("ce-id")),
                given.get("ce-type"),
                given.get("ce-source"),
                Instant.parse(given.get("ce-time")),
                Long.parseLong(given.get("ce-sequence")),
                given.get("ce-subject"),
                given.get("ce-tenant"),
                given.get("ce-dataversion"),
                given.get("ce-traceparent"),
                headers,
                Payload.of(message.getData().toByteArray(), given.get("content-type")));
    }

    @Override
    public void sendForeign(String queue) {
        send(
                queue,
                PubsubMessage.newBuilder()
                        .setData(ByteString.copyFromUtf8("{\"a\": 1}"))
                        .putAttributes("origin", "legacy"));
    }

    void send(String topic, PubsubMessage.Builder message) {
        service.store(PublishRequest.newBuilder()
                .setTopic(topic(topic))
                .addMessages(message)
                .build());
    }

    @Override
    public boolean sendObject(String queue) {
        return false;
    }
}
