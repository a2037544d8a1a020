package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.eeoutbox.team.OwnSetUp;
import org.eeoutbox.testing.Http;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.TestApp;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A team's WAR with its own login and JSON-B, which takes the library with probes and metrics but no console. */
@Tag("slow")
class TeamOnMicroIT {
    private static Host host;
    private static String url;

    @BeforeAll
    static void deploy() throws Exception {
        WebArchive war =
                TestApp.war().addClass(OwnSetUp.class).addAsLibraries(Archives.jars("outbox-monitoring-|prometheus-"));
        host = new Host(
                Host.newMicro("dev/outbox-launcher/target/payara-micro.jar"),
                Postgres.shared().newDatabase(),
                Map.of("shop", TestApp.save(war)),
                Map.of("OUTBOX_USER_PROMETHEUS_PASSWORD", "ours"));
        url = host.server.url() + "/shop";
    }

    @AfterAll
    static void stop() throws Exception {
        host.stop();
    }

    @Test
    void itsOwnLoginKeepsWorking() {
        assertThat(Http.get(url + "/staff", Http.login("staff", "theirs")).body())
                .isEqualTo("staff");
        assertThat(Http.get(url + "/staff", Http.login("admin", "secret")).statusCode())
                .isEqualTo(401);
    }

    @Test
    void itHasProbesAndMetricsBehindEitherLogin() {
        assertThat(Http.get(url + "/outbox/health/live").statusCode()).isEqualTo(200);
        assertThat(Http.get(url + "/outbox/health/ready").statusCode()).isEqualTo(200);
        assertThat(Http.get(url + "/outbox/metrics").statusCode()).isEqualTo(401);
        assertThat(Http.get(url + "/outbox/metrics", Http.login("staff", "theirs"))
                        .statusCode())
                .isEqualTo(401);
        assertThat(Http.get(url + "/outbox/metrics", Http.login("outbox-viewer", "theirs"))
                        .body())
                .contains("outbox_database_up 1");
        assertThat(Http.get(url + "/outbox/metrics", Http.login("prometheus", "ours"))
                        .body())
                .contains("outbox_database_up 1");
    }

    @Test
    void itsOwnJsonbWritesThePayloads() throws Exception {
        host.app("/shop").commit("publish-all-kinds t");
        try (var queue = new Receiver(host.brokerUrl, "t")) {
            assertThat(queue.await(1).get(0).payload().text()).startsWith("{\"Text\":");
        }
    }
}
