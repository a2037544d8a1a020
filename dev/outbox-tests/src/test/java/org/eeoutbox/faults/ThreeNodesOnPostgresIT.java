package org.eeoutbox.faults;

import org.eeoutbox.testing.Postgres;

class ThreeNodesOnPostgresIT extends ThreeNodeReleases {
    ThreeNodesOnPostgresIT() {
        super(Postgres.shared());
    }
}
