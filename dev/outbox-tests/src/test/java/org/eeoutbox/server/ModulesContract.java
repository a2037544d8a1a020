package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.eeoutbox.testing.TestApp;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Our modules in an application's EAR, on a server that goes on running. */
abstract class ModulesContract extends HostedContract {
    abstract Host host() throws Exception;

    @BeforeAll
    void deploy() throws Exception {
        host = host();
        host.deploy(Archives.withModules("jdbc/outbox").addAsLibraries(host.openTelemetry()));
    }

    @AfterAll
    void undeploy() throws Exception {
        host.undeploy("team.ear");
    }

    @Override
    TestApp app() {
        return host.app("/app");
    }

    void assertDoesNotStart(String setting, String message) throws Exception {
        host.undeploy("team.ear");
        try {
            assertThatThrownBy(() ->
                            host.deploy(Archives.withModules("jdbc/outbox").addAsLibrary(Archives.settings(setting))))
                    .hasMessageContaining("failed");
            host.assertLogged(message);
        } finally {
            deploy();
        }
    }

    @Test
    void anEarThatCannotStartSaysWhyAndDoesNotHangTheServer() throws Exception {
        assertDoesNotStart("outbox.relay.leese=20s", "did you mean outbox.relay.lease?");
    }

    @Test
    void openIdConnectDoesNotTakeOverTheLoginOfATeamsEar() throws Exception {
        assertDoesNotStart(
                "outbox.login=oidc\noutbox.oidc.issuer=http://127.0.0.1:1\noutbox.oidc.client-id=c\noutbox.oidc.client-secret=s",
                "outbox.login=oidc is for our own archive");
    }

    @Test
    void theWebModuleWorks() {
        host.assertTheWebModuleWorks();
    }
}
