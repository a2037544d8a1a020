package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.eeoutbox.launcher.PayaraServer;
import org.eeoutbox.testing.Http;
import org.junit.jupiter.api.Test;

class ClientOnPayaraServerIT extends FullServerContract {
    @Override
    Host host() throws Exception {
        return Host.payara();
    }

    @Test
    void theServersHealthHasTheEarsChecks() {
        assertThat(Http.get(host.server.url() + "/health").body()).contains("outbox-live", "outbox-ready");
    }

    @Test
    void theContainersLoginAndGroupsCanTakeThePlaceOfOurs() throws Exception {
        var payara = (PayaraServer) host.server;
        CompanyLogin.addUsers(payara, Map.of("support", "support", "oncall", "oncall", "sales", "sales"));
        payara.asadmin("create-system-properties", "outbox.login=container");
        try {
            host.deploy(Archives.EAR);
            CompanyLogin.check(host);
        } finally {
            payara.asadmin("delete-system-property", "outbox.login");
            host.deploy(Archives.EAR);
        }
    }
}
