package org.eeoutbox.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.StartScript;
import org.eeoutbox.testing.Tables;
import org.eeoutbox.transports.KafkaBroker;
import org.eeoutbox.transports.SwapIT;

/** {@code start.sh relay} with captures, in a heap of 512 MB. */
final class CaptureKills {
    private static final int EVENTS = 100_000;

    private CaptureKills() {}

    static Map<String, String> variables(Database log, KafkaBroker kafka, Map<String, ? extends Origin> origins) {
        Map<String, String> variables = SwapIT.variables(log, kafka);
        variables.put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx512m");
        origins.forEach((name, origin) -> origin.settings()
                .forEach((setting, value) -> variables.put(
                        ("outbox_capture_" + name + "_" + setting)
                                .replace('-', '_')
                                .toUpperCase(Locale.ROOT),
                        value)));
        return variables;
    }

    /** Kills the node twice while each origin's events are on their way, and expects all of them at Kafka in order. */
    static void run(Database database, Tables log, Map<String, ? extends Origin> origins, String... arguments)
            throws Exception {
        KafkaBroker kafka = Kafka.shared();
        Map<String, String> variables = variables(database, kafka, origins);
        variables.put("OUTBOX_RELAY_LEASE", "7s");
        for (Origin origin : origins.values()) {
            kafka.create(origin.topic());
        }
        try (var script = new StartScript()) {
            assertThat(script.start(variables, arguments)).contains("is running");
            for (int from = 0; from < EVENTS; from += EVENTS / 2) {
                write(log, origins, from);
                for (String name : origins.keySet()) {
                    awaitLogged(log, name, from + 1);
                }
                script.killServer();
                List<String> logged = log.rows("SELECT topic, COUNT(*) FROM outbox_log GROUP BY topic");
                System.out.println("Killed with " + logged);
                assertThat(log.number("SELECT COUNT(*) FROM outbox_log"))
                        .as("killed under way")
                        .isLessThan((long) origins.size() * (from + EVENTS / 2));
                assertThat(script.start(variables, arguments)).contains("is running");
                for (String name : origins.keySet()) {
                    awaitLogged(log, name, from + EVENTS / 2);
                }
            }
            log.awaitCounts(0, 0, 0);
            for (Origin origin : origins.values()) {
                assertThat(log.rows(
                                "SELECT COUNT(*), COUNT(DISTINCT payload) FROM outbox_log WHERE topic = ?",
                                origin.topic()))
                        .containsExactly(EVENTS + " " + EVENTS);
                Receiver.assertRange(kafka.read(origin.topic()), EVENTS);
            }
        }
    }

    /** While the captures are paused, so that the kill finds each of them at work. */
    private static void write(Tables log, Map<String, ? extends Origin> origins, int after) throws Exception {
        log.update("UPDATE outbox_receiver SET is_paused = TRUE");
        eventually(() -> assertThat(log.rows("SELECT 1 FROM outbox_receiver WHERE is_paused AND token IS NOT NULL"))
                .isEmpty());
        for (Origin origin : origins.values()) {
            for (int from = after; from < after + EVENTS / 2; from += 5000) {
                origin.write(from + 1, from + 5000);
            }
        }
        log.update("UPDATE outbox_receiver SET is_paused = FALSE");
    }

    private static void awaitLogged(Tables log, String name, int count) {
        eventually(() -> assertThat(
                        log.number("SELECT COALESCE(SUM(received), 0) FROM outbox_receiver WHERE name = ?", name))
                .as("captured, with the stalls %s", log.rows("SELECT stall_reason FROM outbox_receiver"))
                .isGreaterThanOrEqualTo(count));
    }
}
