package org.eeoutbox.server;

import org.eeoutbox.testing.TestApp;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** The library in an application's WAR, on a server that goes on running. */
abstract class WarContract extends HostedContract {
    abstract Host host() throws Exception;

    @BeforeAll
    void deploy() throws Exception {
        host = host();
        host.deploy(TestApp.war().addAsLibraries(host.openTelemetry()));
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
