package org.eeoutbox.faults;

import org.eeoutbox.testing.Postgres;

class TwoNodesOnPostgresIT extends TwoNodeFaults {
    TwoNodesOnPostgresIT() {
        super(Postgres.shared(), "outbox_move");
    }
}
