package org.eeoutbox.internal.lane;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Claims a lane of any kind, and takes its {@link Turn}. */
public record TurnRunner(DueQueries due, Map<Lane.Kind, LaneDriver> drivers, Turn.Context context) {

    /**
     * What a turn may do.
     *
     * @param mayKeep whether it may keep its lane for the next turn, and read ahead for that
     * @param isOfferedAgain whether a move has added to the lane's topic since the turn began
     */
    public record Order(
            long lane,
            boolean mayRetryStalled,
            BooleanSupplier mayKeep,
            BooleanSupplier isOfferedAgain,
            @Nullable NextTurn given) {}

    public sealed interface Result {}

    /** Nothing was recorded. The lane may be worth another try at once. */
    public record Unsettled(boolean again) implements Result {}

    /** The lane has gone on, and may have more to deliver now. With a next turn, it has been kept. */
    public record Flowing(
            boolean again, boolean endedAStall, @Nullable NextTurn next) implements Result {}

    /** The lane has stalled, or waits for another node. New events are no reason to try it again. */
    public record Resting() implements Result {}

    /** Why this node cannot take a lane's turn, as a sentence without its subject. */
    public Optional<String> obstacle(Lane lane) {
        return driver(lane).obstacle(lane);
    }

    /** A failure stalls the lane, and is thrown only if it is an error or cannot be recorded. */
    public Result take(Order order, Watchdog watchdog) {
        return (order.given() == null ? claim(order) : resume(order.given()))
                .map(claim -> new Turn(context, driver(claim.lane()), claim, order, watchdog).run())
                .orElse(new Unsettled(false));
    }

    private Optional<Claim> claim(Order order) {
        return due.one(order.lane(), context.leases().node())
                .filter(found -> order.mayRetryStalled() || found.lane().stalls() == 0)
                .filter(found -> obstacle(found.lane()).isEmpty())
                .flatMap(context.leases()::claim);
    }

    private Optional<Claim> resume(NextTurn given) {
        Optional<Claim> claim = (given.current() ? Optional.of(given.claim()) : due.refresh(given.claim()))
                .filter(found -> obstacle(found.lane()).isEmpty());
        if (claim.isEmpty()) {
            context.leases().release(given.claim());
        }
        return claim;
    }

    private LaneDriver driver(Lane lane) {
        return requireNonNull(drivers.get(lane.kind()));
    }
}
