package org.eeoutbox.server;

import java.io.File;
import org.junit.jupiter.api.Test;

class ClientOnLibertyIT extends FullServerContract {
    @Override
    Host host() throws Exception {
        return Host.liberty();
    }

    @Override
    File[] libraries() {
        return Archives.jars("opentelemetry-(api|context|common)-");
    }

    @Test
    void theContainersLoginCanTakeThePlaceOfOurs() throws Exception {
        checkTheContainersLogin();
    }
}
