package org.eeoutbox.server;

import java.util.Map;
import org.eeoutbox.launcher.DomainServer;
import org.junit.jupiter.api.Test;

class ClientOnGlassFishIT extends FullServerContract {
    @Override
    Host host() throws Exception {
        return Host.glassFish();
    }

    @Test
    void theContainersLoginCanTakeThePlaceOfOurs() throws Exception {
        CompanyLogin.addUsers(
                (DomainServer) host.server,
                Map.of("support", "outbox-viewer", "oncall", "outbox-operator:outbox-reader", "sales", "sales"));
        checkTheContainersLogin();
    }
}
