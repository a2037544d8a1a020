package org.eeoutbox.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.DatabaseServer;
import org.eeoutbox.testing.Proxy;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** The whole store suite, and what a database that several nodes share must also do. */
abstract class SharedStoreContract extends StoreContract {
    abstract DatabaseServer server();

    @Override
    Database newDatabase() {
        return server().newDatabase();
    }

    @Nested
    class ForReaders extends LogContract {
        @Override
        Database newDatabase() {
            return server().newDatabase();
        }
    }

    @Nested
    class Cancelling extends CancelContract {
        @Override
        Database newDatabase() {
            return server().newDatabase();
        }
    }

    @Nested
    class WithRetention extends RetentionContract {
        @Override
        Database newDatabase() {
            return server().newDatabase();
        }
    }

    @Nested
    class ForOperators extends SupportContract {
        @Override
        Database newDatabase() {
            return server().newDatabase();
        }
    }

    @Test
    void fourNodesStartOnAnEmptyDatabaseAfterOneWasCutOffMidMigration() throws Exception {
        Database database = newDatabase();
        ExecutorService threads = Executors.newCachedThreadPool();
        try (var proxy = new Proxy(server().port());
                var doomed = new Tables(server().through(proxy, database));
                var empty = new Tables(database)) {
            CountDownLatch midway = proxy.before("outbox_held (", proxy::freeze);
            Future<Store> killed = threads.submit(() -> Store.open(doomed.pool(), true));
            midway.await();
            List<Future<Store>> others = Stream.generate(() -> threads.submit(() -> Store.open(empty.pool(), true)))
                    .limit(3)
                    .toList();
            proxy.cut();
            assertThatThrownBy(killed::get).hasCauseInstanceOf(OutboxException.class);
            for (Future<Store> other : others) {
                assertThat(other.get().schema().isCurrent()).isTrue();
            }
            assertThat(empty.rows("SELECT schema_version FROM outbox_head")).containsExactly("3");
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void aRestartOnAConnectionThatIsTurnedToATenantFindsTheTablesAndMakesNoOthers() {
        tables.publish("t", "k", 1);
        assertThat(Store.open(tenants.dataSource(), true).move(1, 1).events()).isOne();
    }

    @Test
    void aNodeThatFreezesWhileHoldingTheHeadLosesIt() throws Exception {
        Database database = newDatabase();
        try (var proxy = new Proxy(server().port());
                var frozen = new Tables(server().through(proxy, database));
                var direct = new Tables(database)) {
            Store stuck = Store.open(frozen.pool(), true);
            CountDownLatch holding = proxy.before("outbox_lane (kind, topic", proxy::freeze);
            var pause = CompletableFuture.runAsync(
                    () -> stuck.lanes().setPaused("new", null, true, new Actor("ann", Tenants.ALL, null)));
            holding.await();
            direct.publish("t", "k", 1);
            Store other = Store.attach(direct.pool());
            assertThat(other.move(1, 1).events()).isZero();
            eventually(() -> assertThat(other.move(1, 1).events()).isOne());
            proxy.restore();
            assertThatThrownBy(pause::join).hasCauseInstanceOf(OutboxException.class);
        }
    }
}
