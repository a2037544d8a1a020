package org.eeoutbox.server;

import org.junit.jupiter.api.Test;

class ModulesOnWildFlyIT extends ModulesContract {
    @Override
    Host host() throws Exception {
        return Host.wildFly();
    }

    @Test
    void atomicADataSourceThatJoinsNoTransactionDoesNotStart() throws Exception {
        assertDoesNotStart("outbox.datasource=jdbc/plain", "not enlisted");
    }
}
