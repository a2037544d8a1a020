package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;
import static org.eeoutbox.testing.Waiting.steadily;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.eeoutbox.testing.Http;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Tables;
import org.eeoutbox.testing.TestApp;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** It has a server of its own, since it counts the threads that are left. */
class ModulesOnPayaraServerIT extends HostedContract {
    private Path ear;

    @BeforeAll
    void deploy() throws Exception {
        ear = TestApp.save(Archives.withModules("jdbc/outbox"));
        host = new Host(Host.newPayara(), Postgres.shared().newDatabase(), Map.of("team", ear), Map.of());
    }

    @AfterAll
    void stop() throws Exception {
        host.stop();
    }

    @Override
    TestApp app() {
        return host.app("/app");
    }

    @Test
    void theWebModuleWorks() {
        host.assertTheWebModuleWorks();
    }

    @Test
    void tenRedeploymentsUnderLoadRepeatNothingAndLeaveNothingBehind() throws Exception {
        var watcher = ShrinkWrap.create(WebArchive.class, "watcher.war").addClass(ThreadsServlet.class);
        host.deploy(watcher);
        Tables tables = host.tables;
        var published = new AtomicInteger();
        ScheduledExecutorService load = Executors.newSingleThreadScheduledExecutor();
        load.scheduleWithFixedDelay(
                () -> tables.publishRange(topic, published.get() + 1, published.addAndGet(20), 10),
                0,
                40,
                TimeUnit.MILLISECONDS);
        try {
            for (int i = 0; i < 10; i++) {
                host.deploy(ear);
                queue.await(published.get());
            }
        } finally {
            load.shutdown();
            load.awaitTermination(1, TimeUnit.MINUTES);
        }
        queue.expectRange(published.get());
        assertThat(ourThreads()).isNotEmpty();

        host.undeploy("team.ear");
        try {
            eventually(() -> assertThat(ourThreads()).isEmpty());
            assertThat(host.brokerLink.openConnections()).isZero();
            assertThat(tables.number("SELECT COUNT(token) FROM outbox_lane")).isZero();
            assertThat(
                            tables.rows(
                                    "SELECT query FROM pg_stat_activity WHERE datname = current_database() AND state LIKE 'idle in%'"))
                    .isEmpty();
            tables.publish(topic, "k", 0);
            // A timer that had survived would move it.
            steadily(
                    Duration.ofSeconds(3),
                    () -> assertThat(tables.number("SELECT COUNT(*) FROM outbox_pending WHERE topic = ?", topic))
                            .isOne());
        } finally {
            host.deploy(ear);
        }
    }

    private List<String> ourThreads() {
        return Http.get(host.server.url() + "/watcher/")
                .body()
                .lines()
                .filter(name -> name.matches("(?i)outbox.*|.*(activemq|EventLoop|globalEventExecutor).*"))
                .toList();
    }
}
