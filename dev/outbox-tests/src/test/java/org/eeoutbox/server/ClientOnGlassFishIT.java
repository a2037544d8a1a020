package org.eeoutbox.server;

import java.io.File;

class ClientOnGlassFishIT extends FullServerContract {
    @Override
    Host host() throws Exception {
        return Host.glassFish();
    }

    @Override
    File[] libraries() {
        return Archives.jars("opentelemetry-(api|context|common)-");
    }
}
