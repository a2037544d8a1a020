package org.eeoutbox.server;

import java.util.Map;
import org.eeoutbox.testing.TestApp;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

class WarOnMicro7IT extends HostedContract {
    @BeforeAll
    void deploy() throws Exception {
        host = ClientOnMicro7IT.start(Map.of("shop", TestApp.save(TestApp.war())));
    }

    @AfterAll
    void stop() throws Exception {
        if (host != null) {
            host.stop();
        }
    }

    @Override
    TestApp app() {
        return host.app("/shop");
    }
}
