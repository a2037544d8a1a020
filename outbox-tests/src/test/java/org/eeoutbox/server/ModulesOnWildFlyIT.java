package org.eeoutbox.server;

import org.eeoutbox.testing.TestApp;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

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

    @Test
    void theWebModuleWorks() {
        host.assertTheWebModuleWorks();
    }
}
