package org.eeoutbox.server;

import org.eeoutbox.launcher.Server;

class MicroProfileOnMicroIT extends MicroProfileContract {
    @Override
    Server newServer() {
        return Host.newMicro("dev/outbox-launcher/target/payara-micro.jar");
    }
}
