package org.eeoutbox.faults;

import org.eeoutbox.testing.MariaDb;

class TwoNodesOnMariaDbIT extends TwoNodeFaults {
    TwoNodesOnMariaDbIT() {
        super(MariaDb.shared(), "outbox_log (log_position");
    }
}
