package org.eeoutbox.server;

import org.eeoutbox.testing.TestApp;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

class WarOnPayaraServerIT extends HostedContract {
    @BeforeAll
    void deploy() throws Exception {
        host = Host.payara();
        host.deploy(TestApp.war());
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
