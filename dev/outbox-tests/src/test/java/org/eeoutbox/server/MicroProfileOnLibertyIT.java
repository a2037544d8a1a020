package org.eeoutbox.server;

import org.eeoutbox.launcher.Server;

class MicroProfileOnLibertyIT extends MicroProfileContract {
    @Override
    Server newServer() {
        return Host.newLiberty(
                "<featureManager><feature>mpHealth-4.0</feature><feature>mpTelemetry-2.1</feature></featureManager>");
    }
}
