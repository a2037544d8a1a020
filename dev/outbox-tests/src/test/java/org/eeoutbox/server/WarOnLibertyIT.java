package org.eeoutbox.server;

import org.eeoutbox.testing.TestApp;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

class WarOnLibertyIT extends HostedContract {
    @BeforeAll
    void deploy() throws Exception {
        host = Host.liberty();
        host.deploy(TestApp.war().addAsLibraries(Archives.jars("opentelemetry-(api|context|common)-")));
    }

    @AfterAll
    void undeploy() throws Exception {
        host.undeploy("shop.war");
    }

    @Override
    TestApp app() {
        return host.app("/shop");
    }
}
