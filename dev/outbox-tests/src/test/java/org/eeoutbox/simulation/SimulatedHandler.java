package org.eeoutbox.simulation;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.eeoutbox.Envelope;
import org.eeoutbox.Unavailable;
import org.eeoutbox.internal.handler.Handler;
import org.eeoutbox.status.Delivery;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Tenants;

/** A handler that fails, is slow and commits late, in a real transaction. The oracle checks each call and each commit. */
record SimulatedHandler(World world, SimulatedNode node, ExpectedLane.Name lane, String type) implements Handler {

    static List<Handler> of(World world, SimulatedNode node) {
        var handlers = new ArrayList<Handler>();
        node.release.lanes().forEach((lane, types) -> {
            if (types.containsAll(Event.TYPES)) {
                handlers.add(new SimulatedHandler(world, node, lane, null));
            } else {
                types.forEach(type -> handlers.add(new SimulatedHandler(world, node, lane, type)));
            }
        });
        return handlers;
    }

    /** One transaction of a handler. */
    private final class Call implements SimulatedDatabase.Call {
        List<Object> mark;
        Expectation applying;

        @Override
        public void beforeMark(List<Object> values) throws SQLException {
            world.calls.lockMark(node, values);
            mark = values;
        }
    }

    @Override
    public String consumer() {
        return lane.endpoint().name();
    }

    @Override
    public String topic() {
        return lane.topic();
    }

    @Override
    public void inTransaction(Work work) throws Throwable {
        node.mayBeInterrupted();
        var call = new Call();
        SimulatedDatabase.Transaction transaction = world.database.beginCall(call);
        try {
            work.run();
            if (call.applying != null && stands("late commit of a handler", 6, call.applying)) {
                world.calls.suspend(node, call.applying.event);
            }
            node.beforeJdbc("commit", "");
            transaction.commit();
            if (call.applying != null) {
                world.journal.watch(() -> applied(call.applying));
            }
            node.beforeJdbc("close", "");
        } finally {
            world.database.endCall(transaction);
            world.calls.unlockMark(call.mark);
            if (call.applying != null) {
                call.applying.inFlight--;
            }
        }
    }

    private boolean stands(String fault, int weight, Expectation expected) {
        return world.calls.canSuspend(node) && world.chance.fault(fault, weight, describe(expected));
    }

    @Override
    public void apply(Envelope given) {
        var call = (Call) world.database.call();
        world.journal.watch(() -> call.applying = begin(given));
        Expectation expected = call.applying;
        if (stands("slow call", 15, expected)) {
            takeLong(expected);
        }
        if (world.chance.fault("unavailable", 3, describe(expected))) {
            throw new Unavailable("down");
        }
        if (expected.refused && given.payload().text().equals(expected.event.payload)) {
            world.chance.note("refusal by a handler", describe(expected));
            throw new IllegalStateException("refused");
        }
    }

    private Expectation begin(Envelope given) {
        ExpectedLane expectedLane = world.oracle.lane(lane);
        Expectation expected = expectedLane.of(given.id());
        world.journal.add("call: " + describe(expected));
        world.presence.update();
        expectedLane.require(
                type == null || type.equals(expected.event.type), expected.event, "goes to the handler of " + type);
        expectedLane.require(!expected.delivered, expected.event, "is given to a handler again (Applied once)");
        expectedLane.checkIsNext(expected, this::mayBePassed);
        world.oracle.checkContent(expectedLane, expected, given);
        expected.owed = true;
        expected.inFlight++;
        return expected;
    }

    /** An event that no node took may be passed by a node without its handler, and by any once that is on record. */
    private boolean mayBePassed(Expectation earlier) {
        if (!earlier.mayBePassedOver()) {
            return false;
        }
        if (!node.release.takes(lane, earlier.event.type) || earlier.event.repeated) {
            return true;
        }
        if (!earlier.mayComeLate
                && world.oracle.lane(lane).all().stream()
                        .anyMatch(later -> later.delivered && earlier.event.leads(later.event))) {
            // It has been overtaken already, so it is to be missed, perhaps by this very turn.
            world.chance.note("pass of an overtaken event", describe(earlier));
            return true;
        }
        var shown = new ArrayList<Delivery>();
        world.database.outsideCall(() -> world.store
                .details()
                .detail(earlier.event.id, null, Tenants.ALL)
                .ifPresent(detail -> shown.addAll(detail.deliveries())));
        return shown.stream()
                .filter(delivery -> delivery.endpoint().equals(lane.endpoint()))
                .allMatch(delivery ->
                        List.of(State.MISSED, State.LOGGED, State.DISCARDED).contains(delivery.state()));
    }

    private void takeLong(Expectation expected) {
        long guiltyBefore = expected.guiltyFrom;
        long timesOut = world.database.millis() + Release.HANDLER_TIMEOUT_MILLIS;
        expected.guiltyFrom = Math.min(guiltyBefore, timesOut);
        world.calls.suspend(node, null);
        if (world.database.millis() < timesOut) {
            expected.guiltyFrom = guiltyBefore;
        } else {
            world.chance.note("call past its timeout", describe(expected));
        }
        if (expected.event.erased) {
            // Only a quick call counts as a commit that was on its way.
            world.chance.note("erasure during a call", describe(expected));
            expected.mayArriveAnyway = false;
        }
    }

    private void applied(Expectation expected) {
        ExpectedLane expectedLane = world.oracle.lane(lane);
        world.chance.note("applied", describe(expected));
        expectedLane.require(!expected.delivered, expected.event, "is applied twice (Applied once)");
        expectedLane.require(
                !expected.event.erased || expected.mayArriveAnyway, expected.event, "commits after its erasure");
        expected.delivered = true;
    }

    private String describe(Expectation expected) {
        return expected.event + " at " + lane + " on " + node;
    }

    @Override
    public String toString() {
        return consumer() + ".on" + type;
    }
}
