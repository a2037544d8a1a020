package org.eeoutbox.simulation;

import java.util.ArrayList;
import java.util.List;

/** All that goes on beside one node: the other nodes, the clock, and whatever publishers and operators do. */
abstract class World {
    private static final int MAX_NESTING = 3;

    /** Of a hundred steps, so many are up to {@link #act}. */
    static final int ACTS = 20;

    final Chance chance;
    final SimulatedDatabase database;
    final List<SimulatedNode> nodes = new ArrayList<>();
    private int nesting;

    World(Chance chance, SimulatedDatabase database) {
        this.chance = chance;
        this.database = database;
        database.reset();
    }

    abstract SimulatedNode newNode();

    abstract void act(int dice, SimulatedNode node);

    void startNodes() {
        for (int count = 2 + chance.random.nextInt(2); count > 0; count--) {
            nodes.add(newNode());
        }
    }

    /** Takes random steps. Time passes only where a fault or the top level allows, so that no lease runs out unasked. */
    void meanwhile(int steps, boolean timePasses) {
        if (nesting < MAX_NESTING) {
            nesting++;
            for (int i = 0; i < steps; i++) {
                step(timePasses);
            }
            nesting--;
        }
    }

    /** Nothing else happens during this work. */
    void undisturbed(Runnable work) {
        nesting += MAX_NESTING;
        work.run();
        nesting -= MAX_NESTING;
    }

    private void step(boolean timePasses) {
        int at = chance.random.nextInt(nodes.size());
        SimulatedNode node = nodes.get(at);
        int dice = chance.random.nextInt(100);
        if (!node.isAlive()) {
            nodes.set(at, dice < 20 ? newNode() : node);
        } else if (dice < ACTS) {
            act(dice, node);
        } else if (dice < ACTS + 14) {
            database.advance(timePasses ? chance.random.nextInt(1500) : 0);
            if (node.canRun()) {
                node.relay().tick();
            }
        } else if (node.hasTasks()) {
            node.runATask();
        }
    }
}
