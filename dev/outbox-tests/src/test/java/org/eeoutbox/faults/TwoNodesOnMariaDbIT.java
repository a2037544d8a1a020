package org.eeoutbox.faults;

import org.eeoutbox.testing.MariaDb;

class TwoNodesOnMariaDbIT extends TwoNodeFaults {
    static final String MOVE = "outbox_log (log_position";

    TwoNodesOnMariaDbIT() {
        super(MariaDb.shared(), MOVE);
    }
}
