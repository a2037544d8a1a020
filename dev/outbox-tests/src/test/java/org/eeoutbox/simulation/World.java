package org.eeoutbox.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.Store;

/** All that goes on beside one node: the other nodes, the clock, the broker, and whatever producers and operators do. */
final class World {
    static final Actor OPERATOR = new Actor("operator", Tenants.ALL, "simulated");

    private static final int MAX_NESTING = 3;

    final Chance chance;
    final Journal journal;
    final SimulatedDatabase database;
    /** The operators' way to the database, which has no faults. */
    final Store store;

    final Oracle oracle;
    final Presence presence;
    final SimulatedBroker broker;
    final SimulatedQueue queue;
    final HandlerCalls calls;
    final List<SimulatedNode> nodes = new ArrayList<>();

    /** Each is there as often as it is to be chosen. */
    private final List<Consumer<SimulatedNode>> actions = new ArrayList<>();

    private int nesting;
    private boolean timePasses = true;

    World(Chance chance, Journal journal, SimulatedDatabase database) {
        this.chance = chance;
        this.journal = journal;
        this.database = database;
        database.reset(journal);
        store = database.store((call, sql) -> {});
        oracle = new Oracle(database::millis);
        presence = new Presence(oracle, database::millis);
        broker = new SimulatedBroker(this);
        queue = new SimulatedQueue(this);
        calls = new HandlerCalls(this);
        sometimes(6, node -> calls.resumeOne());
        sometimes(32, this::tick);
        sometimes(150, SimulatedNode::runATask);
    }

    /** Makes an action one of the random steps. It is given a node, which may be frozen or dead. */
    void sometimes(int weight, Consumer<SimulatedNode> action) {
        for (int i = 0; i < weight; i++) {
            actions.add(action);
        }
    }

    /** Takes random steps. Time passes only where a fault or the top level allows, so that no lease runs out unasked. */
    void meanwhile(int steps, boolean withTime) {
        if (nesting < MAX_NESTING) {
            boolean before = timePasses;
            nesting++;
            timePasses = withTime;
            for (int i = 0; i < steps; i++) {
                journal.watch(() -> chance.pick(actions).accept(chance.pick(nodes)));
                journal.throwIfFailed();
            }
            timePasses = before;
            nesting--;
        }
    }

    private void tick(SimulatedNode node) {
        database.advance(timePasses ? chance.random.nextInt(1500) : 0);
        node.tick();
    }

    /** Lets time pass, and then has each node tick and do all that it has to. */
    void round(long millis) {
        database.advance(millis);
        for (SimulatedNode node : List.copyOf(nodes)) {
            node.tick();
            node.runTasks();
        }
        journal.throwIfFailed();
    }

    /** Nothing else happens during this work. */
    void undisturbed(Runnable work) {
        nesting += MAX_NESTING;
        work.run();
        nesting -= MAX_NESTING;
    }
}
