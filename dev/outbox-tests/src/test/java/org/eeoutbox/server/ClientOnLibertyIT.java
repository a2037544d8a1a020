package org.eeoutbox.server;

import java.io.File;

class ClientOnLibertyIT extends FullServerContract {
    @Override
    Host host() throws Exception {
        return Host.liberty();
    }

    @Override
    File[] libraries() {
        return Archives.jars("opentelemetry-(api|context|common)-");
    }
}
