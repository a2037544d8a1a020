package org.eeoutbox.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;

import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.eeoutbox.Envelope;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.log.Logged;
import org.eeoutbox.internal.schema.Migration;
import org.eeoutbox.launcher.Broker;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Scope;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.LocalNode;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Creating and upgrading the schema, on every database.
 *
 * <p>The files in {@code version1} are dumps of what that release's own code wrote. On topic {@code t}, 1 and 4 are sent, 3
 * is erased, 10 is parked with 11 behind it, 20 is replaced by 21 with 22 behind it, 25 is discarded, 30 is being retried,
 * 40 waits in the log under a dead node's lease, 50 is pending and 60 is scheduled. A resend has sent 1. Topic {@code u} has a
 * route, is paused, and has 70 and an image.
 */
abstract class MigrationContract {
    private static final List<String> TABLES = Stream.of(
                    "pending log lane held passed resolved attempt audit inbox consumer sample token resend purged history"
                            .split(" "))
            .map(name -> "outbox_" + name)
            .toList();

    private final Map<String, String> columns = new TreeMap<>();
    private final String folder;
    private final String checksum;
    Database database;
    Tables tables;

    MigrationContract(String folder, String checksum) {
        this.folder = folder;
        this.checksum = checksum;
    }

    abstract Database newDatabase();

    /** Runs a script as a DBA would. */
    abstract void run(String script) throws Exception;

    @BeforeEach
    void connect() {
        database = newDatabase();
        tables = new Tables(database);
    }

    @AfterEach
    void close() {
        tables.close();
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = MigrationContract.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    String script(int version) throws IOException {
        return resource("/org/eeoutbox/schema/" + folder + "/" + Migration.SCRIPTS.get(version - 1));
    }

    void loadVersion1() throws Exception {
        run(script(1));
        run(resource("/version1/" + folder + ".sql"));
    }

    /** With the columns that the tables had at the first call, since a migration adds some. */
    private Map<String, List<String>> rows() {
        var rows = new TreeMap<String, List<String>>();
        TABLES.forEach(table -> rows.put(
                table,
                tables.rows("SELECT " + columns.computeIfAbsent(table, this::columnsOf) + " FROM " + table
                        + " ORDER BY 1, 2")));
        return rows;
    }

    private String columnsOf(String table) {
        try (Connection connection = tables.pool().getConnection();
                Statement statement = connection.createStatement()) {
            ResultSetMetaData found =
                    statement.executeQuery("SELECT * FROM " + table).getMetaData();
            var names = new StringJoiner(", ");
            for (int column = 1; column <= found.getColumnCount(); column++) {
                names.add(found.getColumnName(column));
            }
            return names.toString();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    void aReleasedScriptNeverChanges() throws Exception {
        byte[] digest = MessageDigest.getInstance("SHA-256").digest(script(1).getBytes(UTF_8));
        assertThat(HexFormat.of().formatHex(digest)).isEqualTo(checksum);
    }

    @Test
    void neverLostWhatVersion1WroteOpensWholeAndGoesOn() throws Exception {
        loadVersion1();
        upgradeAndGoOn();
    }

    void upgradeAndGoOn() throws Exception {
        Map<String, List<String>> before = rows();
        Store store = Store.open(tables.pool(), true);
        assertThat(rows()).isEqualTo(before);
        assertThat(tables.rows("SELECT last_position, schema_version, usable_from FROM outbox_head"))
                .containsExactly("12 2 1");
        assertThat(tables.counts())
                .extracting(Counts::scheduled, Counts::waiting, Counts::retrying, Counts::held, Counts::parked)
                .containsExactly(1L, 5L, 1L, 2L, 1L);

        var broker = new Broker(Scratch.folder("artemis"), 0);
        String url = broker.start();
        try (var node = LocalNode.of(tables, Map.of(), null, List.of("broker.url=" + url));
                var ticks = LocalNode.tick(node);
                var live = new Receiver(url, "t");
                var resent = new Receiver(url, "again");
                var routed = new Receiver(url, "routed")) {
            live.await(5);
            assertThat(live.payloads())
                    .containsExactlyInAnyOrder("21", "22", "30", "40", "50")
                    .containsSubsequence("21", "22")
                    .containsSubsequence("40", "50");
            resent.expect(4);
            eventually(() -> assertThat(tables.rows("SELECT state, sent FROM outbox_resend"))
                    .containsExactly("DONE 2"));
            tables.awaitCounts(2, 1, 1);

            store.actions().replay(tables.idOf("10"), null, StoreRig.ANN);
            store.lanes().setPaused("u", null, false, StoreRig.ANN);
            tables.publish("t", "p", 12);
            live.await(8);
            assertThat(live.payloads()).hasSize(8).endsWith("10", "11", "12");
            assertThat(routed.await(2))
                    .extracting(Envelope::payload)
                    .containsExactly(Payload.of("70", Payload.JSON), Payload.of(new byte[] {0, -1, 50}, "image/png"));
            tables.awaitCounts(0, 0, 0);
        } finally {
            broker.stop();
        }
        assertTheRestIsKept(store);
    }

    private void assertTheRestIsKept(Store store) throws Exception {
        assertThat(tables.counts().scheduled()).isOne();
        assertThat(Stream.of("1", "25")
                        .map(payload -> store.details().detail(tables.idOf(payload), null, Tenants.ALL))
                        .map(detail -> detail.orElseThrow().event().state()))
                .containsExactly(State.SENT, State.DISCARDED);
        List<Logged> log = store.log().read(Scope.ALL, 0, 100, 1 << 20).events();
        assertThat(log.get(0).event().key()).isEqualTo("鍵 😀 ");
        assertThat(log.get(1).erased()).isTrue();
        String token = resource("/version1/" + folder + ".sql").replaceFirst("(?s).*token is (\\S+).*", "$1");
        assertThat(store.tokens().holder(token).orElseThrow().scope())
                .isEqualTo(new Scope(Set.of("t"), null, Set.of("acme")));
        assertThat(tables.rows("SELECT action FROM outbox_audit ORDER BY id"))
                .startsWith("erase", "discard")
                .endsWith("replay", "resume");
        assertThatThrownBy(() ->
                        tables.update("INSERT INTO outbox_inbox (consumer, event_id) VALUES ('stock', 'applied')"))
                .hasMessageFindingMatch("(?i)duplicate|unique");
    }

    @Test
    void aNodeThatMayNotMigrateNamesTheScriptAndRunsOnceADbaHasAppliedIt() throws Exception {
        loadVersion1();
        assertThatThrownBy(() -> Store.open(tables.pool(), false))
                .hasMessageEndingWith("needs version 2. Have V2__outbox.sql applied");
        run(script(2));
        assertThat(Store.open(tables.pool(), false).move(10, 1000).events()).isEqualTo(2);
    }

    @Test
    void nodesStartTogetherOnAnEmptyDatabase() throws Exception {
        var together = new CyclicBarrier(6);
        Callable<Store> node = () -> {
            together.await();
            return Store.open(tables.pool(), true);
        };
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<Store> started : threads.invokeAll(Collections.nCopies(together.getParties(), node))) {
                assertThat(started.get().schema().isCurrent()).isTrue();
            }
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void aMigrationThatDiesAtAnyStepIsFinishedByTheNextStart() throws SQLException {
        Store.open(tables.pool(), true);
        List<String> whole = columns(tables);
        int step = 0;
        for (boolean finished = false; !finished; step++) {
            try (var other = new Tables(newDatabase())) {
                finished = Steps.dieAt(step, other.pool(), pool -> Store.open(pool, true));
                other.pool().getHikariPoolMXBean().softEvictConnections();
                Store store = Store.open(other.pool(), true);
                assertThat(columns(other)).as("after step %s", step).isEqualTo(whole);
                other.publish("t", "k", 1);
                assertThat(store.move(1, 1).events()).isOne();
            }
        }
        assertThat(step).isGreaterThan(Migration.SCRIPTS.size());
    }

    private static List<String> columns(Tables of) throws SQLException {
        try (Connection connection = of.pool().getConnection()) {
            return of.rows(
                    "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = ? ORDER BY 1, 2",
                    connection.getSchema() == null ? connection.getCatalog() : connection.getSchema());
        }
    }
}
