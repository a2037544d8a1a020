package org.eeoutbox.transports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import com.google.protobuf.ByteString;
import com.google.pubsub.v1.DeadLetterPolicy;
import com.google.pubsub.v1.PubsubMessage;
import com.google.pubsub.v1.Subscription;
import io.grpc.Status;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eeoutbox.Envelope;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.LocalHandlers;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.StartScript;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Google's client against {@link PubSubService}. Nothing here reaches Google or looks for credentials. */
@Tag("slow")
class PubSubIT extends TransportContract<PubSubBroker> {
    private static final String WITH_HEADERS =
            "INSERT INTO outbox_pending (topic, event_type, event_key, payload, headers) VALUES (?, 'T', ?, '1', ?)";

    @Override
    PubSubBroker newBroker() {
        return new PubSubBroker();
    }

    @AfterEach
    void acceptAgain() {
        broker.service.onPublish = request -> Status.OK;
    }

    @Test
    void orderedByKeyARequestThatFailsIsNotPassedByTheNextOfItsKey() throws Exception {
        var faults = new ConcurrentLinkedQueue<>(List.of(Status.UNAVAILABLE, Status.RESOURCE_EXHAUSTED));
        broker.service.onPublish = request ->
                request.getMessages(0).getData().toStringUtf8().equals("1") && !faults.isEmpty()
                        ? faults.remove()
                        : Status.OK;
        tables.publishRange(topic, 1, 2500, 1);
        node("relay.batch-events=2500", "retry.attempts=1");
        tables.assertDrainedWithoutBlame();
        assertThat(faults).isEmpty();
        assertThat(broker.backlog(topic).messages())
                .extracting(PubsubMessage::getOrderingKey)
                .containsOnly("0");
        Receiver.assertRange(broker.read(topic), 2500);
    }

    @Test
    void aKeysEventsShareRequestsUpToTheLimits() throws Exception {
        var sizes = new CopyOnWriteArrayList<Integer>();
        broker.service.onPublish = request -> {
            sizes.add(request.getMessagesCount());
            return Status.OK;
        };
        tables.update(
                "INSERT INTO outbox_pending (topic, event_type, event_key, payload) SELECT ?, 'T', 'k', RPAD(n::text, CASE WHEN n > 1000 THEN 3500000 ELSE 4 END) FROM generate_series(1, 1003) n ORDER BY n",
                topic);
        // A node without its broker moves them all, so that they are one batch.
        broker.link().cut();
        node();
        eventually(() ->
                assertThat(tables.number("SELECT COUNT(*) FROM outbox_log")).isEqualTo(1003));
        stopNodes();
        broker.link().restore();
        node("relay.batch-events=2000", "relay.batch-size=32MiB");
        tables.assertDrainedWithoutBlame();
        assertThat(sizes).containsExactly(1000, 2, 1);
    }

    @Test
    void containedOnlyAnEventThatIsOverALimitIsParked() throws Exception {
        tables.update(WITH_HEADERS, topic, "long", "{\"note\": \"" + "é".repeat(513) + "\"}");
        tables.update(
                WITH_HEADERS,
                topic,
                "many",
                IntStream.range(0, 100).mapToObj(n -> "\"h" + n + "\": 1").collect(Collectors.joining(",", "{", "}")));
        tables.publish(topic, "large", '"' + "x".repeat(11_000_000) + '"');
        tables.update(WITH_HEADERS, topic, "😀".repeat(127), "{\"note\": \"" + "é".repeat(512) + "\"}");
        node("payload.max-size=12MiB", "retry.attempts=1");
        tables.awaitCounts(0, 0, 3);
        assertThat(String.join("\n", tables.rows("SELECT error FROM outbox_attempt")))
                .contains("note is too long", "too many attributes", "over Pub/Sub's limit");
        assertThat(broker.read(topic)).extracting(Envelope::position).containsExactly(4L);
    }

    @Test
    void neverLostATopicGetsNothingUntilASubscriptionWouldKeepIt() throws Exception {
        Map<String, UnaryOperator<Subscription.Builder>> flawed = Map.of(
                "no subscription\\.", settings -> settings.setTopic("_deleted-topic_"),
                "has no subscription\\.", settings -> settings.setDetached(true),
                "no subscription without a filter", settings -> settings.setFilter("attributes:region"),
                "message ordering.*group-by=none", settings -> settings.setEnableMessageOrdering(false));
        Map<String, String> topics =
                flawed.keySet().stream().collect(Collectors.toMap(reason -> reason, reason -> Scratch.name("flawed")));
        topics.forEach((reason, name) -> {
            broker.subscribe(name, name, flawed.get(reason));
            tables.publishRange(name, 1, 5, 1);
        });
        node();
        topics.forEach((reason, name) -> tables.awaitStall(name, 1, reason));
        topics.values().forEach(name -> broker.subscribe(name, name + ".good", settings -> settings));
        tables.assertDrainedWithoutBlame();
        for (String name : topics.values()) {
            Receiver.assertRange(broker.read(name + ".good"), 5);
        }
    }

    @Test
    void aRouteWithoutGroupsNeedsNoOrderingAndSendsNoOrderingKeys() {
        PubSubBacklog backlog =
                broker.subscribe("plain", "plain", settings -> settings.setEnableMessageOrdering(false));
        tables.publishRange("plain", 1, 5, 2);
        node("route.plain.group-by=none");
        tables.assertDrainedWithoutBlame();
        assertThat(backlog.messages())
                .hasSize(5)
                .extracting(PubsubMessage::getOrderingKey)
                .containsOnly("");
    }

    @Test
    void patientAMissingPermissionOrABadNameStallsAndARouteMaySendBlind() throws Exception {
        Stream.of("unseen", "blind", "forbidden", "foreign").forEach(broker::create);
        broker.service.denied.addAll(List.of(
                "topics.get " + PubSubBroker.topic("unseen"),
                "topics.get " + PubSubBroker.topic("blind"),
                "topics.publish " + PubSubBroker.topic("forbidden"),
                "subscriptions.get " + PubSubBroker.subscription("foreign")));
        Stream.of("unseen", "blind", "forbidden", "foreign", "google", "gone")
                .forEach(name -> tables.publish(name, "k", 1));
        node("route.blind.may-drop=true", "route.google.may-drop=true", "route.gone.may-drop=true", "retry.attempts=1");
        tables.awaitStall("unseen", 1, "roles/pubsub.viewer");
        tables.awaitStall("forbidden", 1, "PERMISSION_DENIED");
        tables.awaitStall("google", 1, "allows no topic named");
        tables.awaitStall("gone", 1, "topic gone.*NOT_FOUND");
        tables.awaitCounts(4, 0, 0);
        assertThat(List.of(broker.read("blind"), broker.read("foreign"))).allMatch(events -> events.size() == 1);
    }

    @Test
    void reservedNamesAndAnotherSendersFieldsReachAHandler() {
        broker.send(
                topic,
                PubsubMessage.newBuilder()
                        .setOrderingKey("theirs")
                        .setData(ByteString.copyFromUtf8("<a/>"))
                        .putAttributes("Content-Type", "text/xml"));
        tables.update(WITH_HEADERS, topic, "ours", "{\"googleId\": \"7\", \"empty\": \"\"}");
        var events = new ConcurrentHashMap<String, Envelope>();
        receivingNode((event, connection) -> events.put(event.key(), event));
        eventually(() -> assertThat(events).containsOnlyKeys("theirs", "ours"));
        assertThat(events.get("theirs").payload().contentType()).isEqualTo("text/xml");
        assertThat(events.get("ours").headers()).isEqualTo(Map.of("googleId", "7", "empty", ""));

        long pulls = broker.service.emptyPulls.get();
        eventually(() -> assertThat(broker.service.emptyPulls).hasValueGreaterThan(pulls + 2));
        assertThat(tables.number("SELECT SUM(stalls) FROM outbox_lane")).isZero();
        assertThat(tables.number("SELECT stalls FROM outbox_receiver")).isZero();
    }

    @Test
    void trueStatusAReceiverStallsAtASubscriptionThatItCannotRelyOn() {
        broker.subscribe(topic, "unordered", settings -> settings.setEnableMessageOrdering(false));
        broker.subscribe(
                topic,
                "lettered",
                settings -> settings.setDeadLetterPolicy(
                        DeadLetterPolicy.newBuilder().setDeadLetterTopic(PubSubBroker.topic("dead"))));
        broker.subscribe(topic, "detached", settings -> settings.setDetached(true));
        broker.subscribe(topic, "hidden", settings -> settings);
        broker.service.denied.add("subscriptions.get " + PubSubBroker.subscription("hidden"));
        PubSubBacklog orphan = broker.subscribe(topic, "orphan", settings -> settings);
        broker.sendForeign(topic);
        orphan.settings =
                orphan.settings.toBuilder().setTopic("_deleted-topic_").build();
        Map<String, String> reasons = Map.of(
                "queue:unordered", "no message ordering",
                "queue:lettered", "dead-letter topic",
                "queue:detached", "FAILED_PRECONDITION",
                "queue:hidden", "roles/pubsub.viewer",
                "queue:orphan", "was deleted",
                "queue:missing", "no subscription",
                "topic:events", "creates no subscription");
        var handlers = new LocalHandlers(tables.pool());
        reasons.keySet().forEach(from -> handlers.on("stock", from.substring(6), null, (event, connection) -> {}));
        node(
                handlers,
                Stream.concat(
                                Stream.of("relay.lease=5s", SHORT_DEADLINE),
                                reasons.keySet().stream().map(from -> "receive." + from.substring(6) + ".from=" + from))
                        .toArray(String[]::new));
        reasons.forEach((from, reason) -> tables.awaitReceiverStall(from.substring(6), 1, reason));
        // What was left in the subscription of the deleted topic is not lost.
        eventually(() -> assertThat(tables.rows("SELECT topic FROM outbox_log")).containsExactly("orphan"));
    }

    @Test
    void appliedInOrderMessagesAreHeldWhileTheLogRefusesAndComeOnceMoreIfTheirDeadlinePasses() throws Exception {
        tables.update(LocalHandlers.EFFECTS);
        tables.update("ALTER TABLE outbox_log ADD CONSTRAINT refusing CHECK (origin IS NULL)");
        tables.publishRange(topic, 1, 30, 1);
        receivingNode(LocalHandlers.recording("stock"), "receive.in.max-ahead=100", "relay.lease=5s", SHORT_DEADLINE);
        PubSubBacklog backlog = broker.backlog(topic);
        eventually(() -> assertThat(backlog.outstanding()).isPositive());
        for (int steps = 0; steps < 3; steps++) {
            int before = backlog.skip(Duration.ofSeconds(4));
            eventually(() -> assertThat(backlog.extensions()).isGreaterThan(before));
        }
        assertThat(backlog.outstanding()).isPositive();
        assertThat(backlog.redeliveries()).isZero();

        backlog.skip(Duration.ofMinutes(1));
        tables.update("ALTER TABLE outbox_log DROP CONSTRAINT refusing");
        eventually(() -> assertThat(backlog.messages()).isEmpty());
        assertThat(backlog.redeliveries()).isPositive();
        tables.awaitEffects("stock", 30);
    }

    @Test
    void neverLostAReceiverThatStopsHandsBackWhatItHasNotStored() throws Exception {
        PubSubBacklog backlog = broker.backlog(topic);
        tables.update("ALTER TABLE outbox_log ADD CONSTRAINT refusing CHECK (origin IS NULL)");
        broker.sendForeign(topic);
        receivingNode((event, connection) -> {});
        eventually(() -> assertThat(backlog.extensions()).isPositive());
        stopNodes();
        eventually(() -> assertThat(backlog.handedBack()).isOne());
        assertThat(backlog.messages()).hasSize(1);
    }

    /** Only here is the client without the jars that the transport leaves out, and beside a server's own. */
    @Test
    void aDeployedRelaySends() throws Exception {
        Database database = Postgres.shared().newDatabase();
        try (var script = new StartScript();
                var deployed = new Tables(database)) {
            assertThat(script.start(SwapIT.variables(database, broker), "relay"))
                    .contains("is running");
            deployed.publishRange(topic, 1, 200, 7);
            eventually(() -> assertThat(deployed.number("SELECT COALESCE(SUM(sent), 0) FROM outbox_lane"))
                    .isEqualTo(200));
            Receiver.assertRange(broker.read(topic), 200);
        }
    }
}
