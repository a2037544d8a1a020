package org.eeoutbox.server;

import java.io.File;

class ClientOnWildFlyIT extends FullServerContract {
    @Override
    Host host() throws Exception {
        return Host.wildFly();
    }

    @Override
    File[] libraries() {
        return Archives.jars("opentelemetry-(api|context|common)-");
    }
}
