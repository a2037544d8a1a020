package org.eeoutbox.server;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.eeoutbox.launcher.PayaraServer;
import org.eeoutbox.testing.Scratch;
import org.junit.jupiter.api.Test;

class ClientOnPayaraServerIT extends FullServerContract {
    @Override
    Host host() throws Exception {
        return Host.payara();
    }

    @Test
    void theContainersLoginAndGroupsCanTakeThePlaceOfOurs() throws Exception {
        var payara = (PayaraServer) host.server;
        Path password =
                Files.writeString(Scratch.folder("login").resolve("password"), "AS_ADMIN_USERPASSWORD=theirs\n");
        for (String group : List.of("support", "oncall", "sales")) {
            payara.asadmin("--passwordfile", password.toString(), "create-file-user", "--groups", group, "a-" + group);
        }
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
