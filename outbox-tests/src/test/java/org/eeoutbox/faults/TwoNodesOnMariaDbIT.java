package org.eeoutbox.faults;

import org.eeoutbox.testing.MariaDb;

class TwoNodesOnMariaDbIT extends TwoNodeFaults {
    TwoNodesOnMariaDbIT() {
        super(MariaDb.shared(), "INSERT INTO outbox_log");
    }
}
