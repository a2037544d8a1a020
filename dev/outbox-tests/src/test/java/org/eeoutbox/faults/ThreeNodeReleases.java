package org.eeoutbox.faults;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.faults.Release.CANARY;
import static org.eeoutbox.faults.Release.FIRST;
import static org.eeoutbox.faults.Release.MENDED;
import static org.eeoutbox.faults.Release.SECOND;
import static org.eeoutbox.testing.Waiting.slowly;

import jakarta.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.eeoutbox.faults.Load.Published;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.status.Trouble;
import org.eeoutbox.testing.BrokerProcess;
import org.eeoutbox.testing.DatabaseServer;
import org.eeoutbox.testing.Http;
import org.eeoutbox.testing.LocalHandlers;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Three Payara Micro processes with default settings go through the {@link Release}s under load. The steps are one test,
 * since each starts with the nodes that the one before has left, and starting a node is what costs time.
 */
@Tag("slow")
abstract class ThreeNodeReleases {
    private static final String TOPIC = "orders";
    private static final Endpoint STOCK = Endpoint.consumer("stock");
    private static final Endpoint QUEUE_A = Endpoint.destination("queue:a");
    private static final Actor ANN = new Actor("ann", Tenants.ALL, null);
    private static final String[] ADMIN = Http.login("admin", "secret");

    private final BrokerProcess broker = new BrokerProcess();
    private final Load load = new Load();
    private final long began = System.nanoTime();
    private final Tables tables;
    private final NodeProcess x;
    private final NodeProcess y;
    private final NodeProcess z;

    ThreeNodeReleases(DatabaseServer server) {
        Database database = server.newDatabase();
        tables = new Tables(database);
        x = new NodeProcess(database, broker.url());
        y = new NodeProcess(database, broker.url());
        z = new NodeProcess(database, broker.url());
    }

    @AfterEach
    void stopAll() throws InterruptedException {
        load.close();
        for (NodeProcess node : List.of(x, y, z)) {
            node.kill();
        }
        broker.close();
        tables.close();
    }

    @Test
    @Timeout(value = 15, unit = TimeUnit.MINUTES)
    void neverLostThroughARolloutACanaryARollbackAndAChangedRoute() throws Exception {
        broker.start();
        tables.update(LocalHandlers.EFFECTS);
        try (var a = new Receiver(broker.url(), "a");
                var b = new Receiver(broker.url(), "b")) {
            load.setTypes(FIRST.types);
            for (NodeProcess node : List.of(x, y, z)) {
                deploy(node, FIRST);
            }
            rollOut();
            int sentToA = takeOutQueueA(a);
            startACanary();
            assertThat(a.messages())
                    .as("messages at a queue that no node declares")
                    .hasSize(sentToA);
            withdrawTheCanary();
            rollBack();
            a.await(load.published().size());
            mendAndRewind();

            int events = load.published().size();
            int repeats = a.expectRangeWithRepeats(events) + b.expectRangeWithRepeats(events);
            report("each queue has all, with " + repeats + " repeats");
            tables.assertDrainedWithoutBlame();
        }
    }

    /** The old node is killed and starts again while a new one takes a further type. */
    private void rollOut() throws Exception {
        deploy(x, SECOND);
        load.setTypes(SECOND.types);
        load.remove(y);
        y.kill();
        deploy(y, FIRST);
        awaitAllApplied();
        report("an old node has restarted");
        deploy(y, SECOND);
    }

    /** The last old node stops while events wait for the queue that only it declares. Returns how many the queue has got. */
    private int takeOutQueueA(Receiver a) throws Exception {
        store().lanes().setPaused(TOPIC, QUEUE_A, true, ANN);
        slowly(() -> assertThat(lane(QUEUE_A).counts().waiting()).isGreaterThanOrEqualTo(50));
        deploy(z, SECOND);
        slowly(() -> assertThat(lane(QUEUE_A).leftOver()).isTrue());
        int sent = a.messages().size();
        store().lanes().setPaused(TOPIC, QUEUE_A, false, ANN);
        long published = load.published().size();
        awaitAllApplied();
        assertThat(lane(QUEUE_A).counts().waiting()).isGreaterThanOrEqualTo(published - sent);
        assertThat(status().troubles()).extracting(Trouble::duty).containsExactly(Duty.LANES);
        report("the rollout is over, and " + (published - sent) + " wait for the queue a");
        return sent;
    }

    private void startACanary() throws Exception {
        deploy(x, CANARY);
        load.setTypes(CANARY.types);
        awaitAllApplied();
        report("the canary has applied its type");
    }

    /** The canary's node is the first to be rolled back, which saves a start. The grace runs out in real time. */
    private void withdrawTheCanary() throws Exception {
        long withdrawn = System.nanoTime();
        deploy(x, FIRST);
        slowly(() -> assertThat(lane(STOCK).missed()).isPositive());
        assertThat(Duration.ofNanos(System.nanoTime() - withdrawn)).isGreaterThan(Duration.ofSeconds(45));
        load.setTypes(SECOND.types);
        report("the canary is withdrawn, and missed are " + awaitAppliedOrMissed("Refunded"));
    }

    /** The grace is cut short here, since it has been seen once. */
    private void rollBack() throws Exception {
        deploy(y, FIRST);
        // The last new node still applies every Paid.
        awaitAppliedOrMissed("Refunded");
        deploy(z, FIRST);
        tables.ageNodes(45);
        slowly(() -> assertThat(missed()).containsKey("Paid"));
        load.setTypes(FIRST.types);
        report("the rollback is over, and missed are " + awaitAppliedOrMissed("Paid", "Refunded"));
    }

    /** A rewound event comes after the later ones of its key, but in order within its type. */
    private void mendAndRewind() throws Exception {
        deploy(z, MENDED);
        Map<String, Long> missed = awaitAppliedOrMissed("Paid", "Refunded");
        List<Published> late = unapplied(load.published()).stream()
                .filter(event -> missed.containsKey(event.type()))
                .toList();
        JsonObject status = statusByApi();
        assertThat(status.getString("health")).isEqualTo("degraded");
        missed.forEach((type, events) -> assertThat(status.getString("summary").replace(",", ""))
                .contains("stock has missed " + events + " events of the type " + type));

        missed.forEach((type, events) -> assertThat(rewind(type)).isEqualTo(events));
        awaitAllApplied();
        load.setTypes(List.of());
        awaitAllApplied();
        List<Published> applied = applied();
        assertThat(applied).doesNotHaveDuplicates().hasSameSizeAs(load.published());
        var inTime = new ArrayList<>(applied);
        inTime.removeAll(new HashSet<>(late));
        assertInOrder(inTime);
        applied.stream()
                .filter(new HashSet<>(late)::contains)
                .collect(groupingBy(Published::type))
                .values()
                .forEach(ThreeNodeReleases::assertInOrder);
        slowly(() -> assertThat(statusByApi().getString("health")).isEqualTo("healthy"));
    }

    private long rewind(String type) {
        String body = "{\"consumer\": \"stock\", \"type\": \"%s\"}".formatted(type);
        String[] headers = {ADMIN[0], ADMIN[1], "Content-Type", "application/json"};
        return Http.json(Http.post(z.url() + "/outbox/v1/topics/orders/rewind-type", body, headers))
                .getInt("events");
    }

    /** Stops the node if it is running, and starts it with the release. */
    private void deploy(NodeProcess node, Release release) throws Exception {
        load.remove(node);
        node.stop();
        node.environment.put("OUTBOX_ROUTE_ORDERS_DESTINATION", release.route);
        if (release == MENDED) {
            node.environment.put("OUTBOX_ADMIN_PASSWORD", "secret");
            node.start("outbox", release.war.get(), "/outbox/health/ready");
        } else {
            node.start("outbox", release.war.get(), "/outbox/script");
            load.add(node);
        }
    }

    /** Waits for 50 further events, if the load is on, and until all up to those have been applied. */
    private void awaitAllApplied() throws Exception {
        List<Published> published = load.awaitMore(50);
        slowly(() -> assertThat(unapplied(published)).isEmpty());
    }

    /** Waits until all that has not been applied is of these types and shown as missed. Returns the numbers by type. */
    private Map<String, Long> awaitAppliedOrMissed(String... types) throws Exception {
        List<Published> published = load.awaitMore(50);
        slowly(() -> assertThat(unapplied(published).stream().collect(groupingBy(Published::type, counting())))
                .containsOnlyKeys(types)
                .isEqualTo(missed()));
        assertInOrder(applied());
        assertThat(status().troubles()).extracting(Trouble::duty).contains(Duty.TYPES);
        return missed();
    }

    private static void assertInOrder(List<Published> applied) {
        applied.stream()
                .collect(groupingBy(Published::key))
                .forEach((key, events) -> assertThat(
                                events.stream().map(Published::number).toList())
                        .as("effects of the key %s", key)
                        .isSorted()
                        .doesNotHaveDuplicates());
    }

    /** In the order of their effects. */
    private List<Published> applied() throws Exception {
        List<String> effects = tables.effects("stock");
        List<Published> published = load.published();
        return effects.stream()
                .map(number -> published.get(Integer.parseInt(number) - 1))
                .toList();
    }

    private List<Published> unapplied(List<Published> published) throws Exception {
        var applied = new HashSet<>(applied());
        return published.stream().filter(event -> !applied.contains(event)).toList();
    }

    private Map<String, Long> missed() {
        return lane(STOCK).types().stream()
                .filter(type -> type.missed() > 0)
                .collect(toMap(LaneStatus.Type::type, LaneStatus.Type::missed));
    }

    private LaneStatus lane(Endpoint endpoint) {
        return status().lanes().stream()
                .filter(lane -> lane.endpoint().equals(endpoint))
                .findAny()
                .orElseThrow();
    }

    private Status status() {
        return store().backlog().status(Tenants.ALL);
    }

    private JsonObject statusByApi() {
        return Http.json(Http.get(z.url() + "/outbox/v1/status", ADMIN));
    }

    private Store store() {
        return Store.attach(tables.pool());
    }

    private void report(String what) throws Exception {
        System.out.printf(
                "After %d s and %d events %s%n",
                Duration.ofNanos(System.nanoTime() - began).toSeconds(),
                load.published().size(),
                what);
    }
}
