package org.eeoutbox.simulation;

/** All that goes on beside one node. */
interface World {
    /** Takes random steps. Time passes only where a fault or the top level allows, so that no lease runs out unasked. */
    void meanwhile(int steps, boolean timePasses);
}
