package org.eeoutbox.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;

import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.eeoutbox.Envelope;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.BrokerProcess;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.TestApp;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class H2CrashIT {

    @Test
    void atomicEveryAcknowledgedCommitHasItsEventAfterKills() throws Exception {
        List<String> keys = List.of("a", "b", "c");
        var acknowledged = new ConcurrentHashMap<String, Integer>();
        try (var broker = new BrokerProcess();
                var node = new NodeProcess(Database.h2(Scratch.folder("h2")), broker.url())) {
            broker.start();
            node.start();
            node.app.sql(TestApp.ACCOUNTS);
            keys.forEach(key -> node.app.commit("open " + key));
            for (int kills = 1; kills <= 4; kills++) {
                var commits = new AtomicInteger();
                List<Thread> writers = keys.stream()
                        .map(key -> new Thread(() -> assertThatThrownBy(() -> {
                            for (int i = 0; i < 100_000; i++) {
                                acknowledged.put(
                                        key,
                                        Integer.valueOf(node.app
                                                .commit("count t " + key + " 2")
                                                .get(0)));
                                commits.incrementAndGet();
                            }
                        })))
                        .toList();
                writers.forEach(Thread::start);
                eventually(() -> assertThat(commits).hasValueGreaterThan(300));
                node.kill();
                for (Thread writer : writers) {
                    writer.join();
                }
                node.start();
                keys.forEach(key -> assertThat(balance(node, key)).isGreaterThanOrEqualTo(acknowledged.get(key)));
            }

            int total = keys.stream().mapToInt(key -> balance(node, key)).sum();
            try (var queue = new Receiver(broker.url(), "t")) {
                List<Envelope> events = queue.await(total);
                for (String key : keys) {
                    List<Envelope> ofKey = events.stream()
                            .filter(event -> key.equals(event.key()))
                            .toList();
                    for (int i = 0; i < ofKey.size(); i++) {
                        assertThat(ofKey.get(i).payload().text())
                                .as("key %s at position %d", key, ofKey.get(i).position())
                                .isEqualTo("" + (i + 1));
                    }
                    assertThat(ofKey.size()).as("events of key %s", key).isEqualTo(balance(node, key));
                }
                assertThat(events)
                        .extracting(Envelope::position)
                        .isEqualTo(LongStream.rangeClosed(1, total).boxed().toList());
            }
            assertThat(node.app.sql("SELECT COUNT(*) FROM outbox_log UNION ALL SELECT COUNT(*) FROM outbox_pending"))
                    .containsExactly("" + total, "0");
        }
    }

    private static int balance(NodeProcess node, String key) {
        return Integer.parseInt(node.app
                .sql("SELECT balance FROM test_account WHERE id = '" + key + "'")
                .get(0));
    }
}
