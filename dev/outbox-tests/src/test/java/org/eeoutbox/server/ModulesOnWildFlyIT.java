package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.eeoutbox.testing.TestApp;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModulesOnWildFlyIT extends HostedContract {
    @BeforeAll
    void deploy() throws Exception {
        host = Host.wildFly();
        host.deploy(Archives.withModules("jdbc/outbox").addAsLibraries(Archives.jars("opentelemetry-")));
    }

    @AfterAll
    void undeploy() throws Exception {
        host.undeploy("team.ear");
    }

    @Override
    TestApp app() {
        return host.app("/app");
    }

    @ParameterizedTest
    @CsvSource({"outbox.relay.leese=20s, did you mean outbox.relay.lease?", "outbox.datasource=jdbc/plain, not enlisted"
    })
    void anEarThatCannotStartSaysWhyAndDoesNotHangTheServer(String setting, String message) throws Exception {
        host.undeploy("team.ear");
        try {
            assertThatThrownBy(() ->
                            host.deploy(Archives.withModules("jdbc/outbox").addAsLibrary(Archives.settings(setting))))
                    .hasMessageContaining("The deployment failed");
            host.assertLogged(message);
        } finally {
            deploy();
        }
    }

    @Test
    void theWebModuleWorks() {
        host.assertTheWebModuleWorks();
    }
}
