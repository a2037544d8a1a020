package org.eeoutbox.server;

import org.junit.jupiter.api.Test;

class ModulesOnLibertyIT extends ModulesContract {
    @Override
    Host host() throws Exception {
        return Host.liberty();
    }

    @Test
    void atomicADataSourceThatJoinsNoTransactionDoesNotStart() throws Exception {
        assertDoesNotStart("outbox.datasource=jdbc/plain", "does not enlist");
    }
}
