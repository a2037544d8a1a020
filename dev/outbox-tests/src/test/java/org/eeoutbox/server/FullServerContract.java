package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;

import java.util.concurrent.CompletableFuture;
import org.eeoutbox.app.Mirror;
import org.eeoutbox.testing.Http;
import org.eeoutbox.testing.Scratch;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** As {@link ClientContract}, on a server that deploys the EAR and that goes on running. */
abstract class FullServerContract extends ClientContract {

    abstract Host host() throws Exception;

    @BeforeAll
    void deploy() throws Exception {
        host = host();
        host.deploy(Archives.withClient("jdbc/outbox").addAsLibraries(host.openTelemetry()));
        assertThatThrownBy(() -> app().commit("publish t k 1")).hasMessageContaining("deploy outbox.ear");
        host.deploy(Archives.EAR);
    }

    @AfterAll
    void undeploy() throws Exception {
        host.undeploy("app.war", "outbox.ear");
    }

    /** For a server whose realm has groups that are named as our roles. */
    void checkTheContainersLogin() throws Exception {
        host.deploy(Archives.ear("outbox.ear").addAsLibrary(Archives.settings("outbox.login=container")));
        try {
            CompanyLogin.check(host);
        } finally {
            host.deploy(Archives.EAR);
        }
    }

    @Test
    void theApplicationOutlivesARedeploymentOfTheOutbox() throws Exception {
        app.commit(publish(1));
        host.undeploy("outbox.ear");
        host.deploy(Archives.EAR);
        app.commit(publish(2));
        queue.expect(1, 2);
    }

    @Test
    void atomicAnApplicationOnASecondPoolCommitsNothingAndIsToldTheFix() throws Exception {
        host.deploy(ShrinkWrap.create(WebArchive.class, "second.war").merge(Archives.withClient("jdbc/second")));
        try {
            assertThatThrownBy(() -> host.app("/second").commit(credit(), publish(1)))
                    .hasMessageContaining("409");
        } finally {
            host.undeploy("second.war");
        }
        host.assertLogged("another name for the application's pool");
        assertNothingCommitted();
    }

    @Test
    void aWaitingReaderOfTheFeedGetsTheNextEvent() throws Exception {
        String api = host.server.url() + "/outbox/v1/";
        String[] admin = Http.login("admin", "secret");
        String token = Http.json(Http.post(
                        api + "consumers/" + Scratch.name("reader") + "/grant",
                        "{\"topics\": \"*\"}",
                        admin[0],
                        admin[1],
                        "Content-Type",
                        "application/json"))
                .getString("token");
        String head = Http.get(api + "events?after=head&timeout=50", admin)
                .headers()
                .firstValue("Outbox-Head")
                .orElseThrow();
        var page = CompletableFuture.supplyAsync(
                () -> Http.get(api + "events?timeout=55000&after=" + head, "Authorization", "Bearer " + token));
        eventually(() -> assertThat(Http.get(api + "consumers", admin).body()).doesNotContain("\"readAt\":null"));
        app.commit(publish(7));
        assertThat(page.get().body()).contains("\"data\":7");
        assertThat(Http.get(api + "events").statusCode()).isEqualTo(401);
    }

    @Test
    void aHandlerThatTheClientCouldNeverCallFailsTheDeployment() throws Exception {
        WebArchive war = ShrinkWrap.create(WebArchive.class, "handling.war")
                .merge(Archives.withClient("jdbc/outbox"))
                .addClass(Mirror.class);
        assertThatThrownBy(() -> host.deploy(war)).hasMessageContaining("failed");
        host.assertLogged("Mirror.copy needs the outbox in its own application");
    }
}
