package org.eeoutbox.faults;

import org.eeoutbox.testing.MySql;
import org.junit.jupiter.api.Tag;

@Tag("x86")
class TwoNodesOnMySqlIT extends TwoNodeFaults {
    TwoNodesOnMySqlIT() {
        super(MySql.withMariaDbsDriver(), TwoNodesOnMariaDbIT.MOVE);
    }
}
