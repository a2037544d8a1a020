package org.eeoutbox.server;

import java.io.IOException;
import java.nio.file.Files;
import org.eeoutbox.launcher.Server;
import org.eeoutbox.testing.Scratch;

class MicroProfileOnWildFlyIT extends MicroProfileContract {
    private final int managementPort = Scratch.port();

    @Override
    Server newServer() throws IOException {
        return Host.newWildFly(
                "standalone.xml",
                Files.readString(Scratch.CHECKOUT.resolve("server-config/wildfly/microprofile.cli"))
                        + "/socket-binding-group=standard-sockets/socket-binding=management-http:write-attribute(name=port, value="
                        + managementPort + ")");
    }

    @Override
    String healthUrl() {
        return "http://127.0.0.1:" + managementPort + "/health";
    }
}
