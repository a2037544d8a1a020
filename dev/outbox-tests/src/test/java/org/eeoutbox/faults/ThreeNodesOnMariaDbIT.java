package org.eeoutbox.faults;

import org.eeoutbox.testing.MariaDb;

class ThreeNodesOnMariaDbIT extends ThreeNodeReleases {
    ThreeNodesOnMariaDbIT() {
        super(MariaDb.shared());
    }
}
