package org.eeoutbox.operations;

import jakarta.annotation.Resource;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.config.Role;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.control.Change;
import org.eeoutbox.internal.control.LaneActions;
import org.eeoutbox.internal.control.MissedEvents;
import org.eeoutbox.internal.control.Rewinds;
import org.eeoutbox.internal.ejb.TenantLimits;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.parking.ParkedActions;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.rules.RawEvent;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.search.EventDetails;
import org.eeoutbox.internal.status.Sampler;
import org.eeoutbox.internal.status.StatusReporter;
import org.eeoutbox.status.Delivery;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.EventDetail;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.ParkedFilter;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Step;
import org.eeoutbox.status.Tenants;
import org.jspecify.annotations.Nullable;

/**
 * An operator's actions. Each commits by itself, whatever the caller's transaction does, together with audit rows that
 * name the caller. One that does not apply throws a {@link Refusal}.
 */
@Stateless(name = "OutboxOperations")
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
@RolesAllowed(Role.OPERATE)
public class Operations {
    @Inject
    private TenantLimits limits;

    @Inject
    private Settings settings;

    @Inject
    private ParkedActions actions;

    @Inject
    private LaneActions lanes;

    @Inject
    private Rewinds rewinds;

    @Inject
    private MissedEvents missed;

    @Inject
    private EventDetails details;

    @Inject
    private Sampler sampler;

    @Inject
    private StatusReporter reporter;

    @Resource
    private SessionContext context;

    /** Gives a parked event a new retry budget. The events held behind it follow once it has passed. */
    public void replay(UUID id, @Nullable String reason) {
        replay(id, null, reason);
    }

    /** Each action on an event has a form that names where it is parked, which is needed if that is on several lanes. */
    public void replay(UUID id, @Nullable Endpoint at, @Nullable String reason) {
        requireParked(id, at, actions.replay(id, at, caller().acting(reason)));
    }

    /** Appends a corrected event to the log, with the same id, and has it take the parked one's place. */
    @RolesAllowed(Role.EDIT)
    public void replace(UUID id, Correction correction, @Nullable String reason) {
        replace(id, null, correction, reason);
    }

    @RolesAllowed(Role.EDIT)
    public void replace(UUID id, @Nullable Endpoint at, Correction correction, @Nullable String reason) {
        var rules = new EventRules(settings.maxPayloadBytes());
        BiFunction<RawEvent, Endpoint, RawEvent> checked = (event, lane) -> {
            RawEvent corrected = correction.apply(event);
            (lane.kind() == Endpoint.Kind.CONSUMER ? rules.forHandlers() : rules).check(corrected);
            return corrected;
        };
        requireParked(id, at, actions.replace(id, at, checked, caller().explaining(reason)));
    }

    /** Gives up on a parked event, so that the later events of its key go on without it. It stays in the log. */
    public void discard(UUID id, @Nullable String reason) {
        discard(id, null, reason);
    }

    public void discard(UUID id, @Nullable Endpoint at, @Nullable String reason) {
        requireParked(id, at, actions.discard(id, at, caller().explaining(reason)));
    }

    /**
     * Replays the next thousand that match. Start after 0, and go on after {@link Step#next}. A filter that ends at the
     * time of its count keeps an event that is parked again from being replayed again by a second operator.
     */
    public Step replayMatching(ParkedFilter filter, long after, @Nullable String reason) {
        return actions.replay(filter, after, caller().acting(reason));
    }

    /** As {@link #replayMatching}. */
    public Step discardMatching(ParkedFilter filter, long after, @Nullable String reason) {
        return actions.discard(filter, after, caller().explaining(reason));
    }

    /** Stops sending a topic, on all nodes, after the batch in flight. Publishing and its consumers go on. */
    public void pause(String topic, @Nullable String reason) {
        pause(topic, null, reason);
    }

    /** Each action on a topic has a form for one of its destinations, consumers or receivers. */
    public void pause(String topic, @Nullable Endpoint at, @Nullable String reason) {
        lanes.setPaused(topic, at, true, ownerOf(topic).acting(reason));
    }

    public void resume(String topic, @Nullable String reason) {
        resume(topic, null, reason);
    }

    public void resume(String topic, @Nullable Endpoint at, @Nullable String reason) {
        lanes.setPaused(topic, at, false, ownerOf(topic).acting(reason));
    }

    /** Has a stalled topic tried at the next tick. */
    public void retry(String topic, @Nullable String reason) {
        retry(topic, null, reason);
    }

    public void retry(String topic, @Nullable Endpoint at, @Nullable String reason) {
        if (!lanes.retry(topic, at, ownerOf(topic).acting(reason))) {
            throw new Refusal(Refusal.Kind.WRONG_STATE, name(topic, at) + " is not stalled");
        }
    }

    /** Gives up on a stalled or paused topic's waiting events, up to a position, and returns their number. */
    public long discardWaiting(String topic, long through, @Nullable String reason) {
        return discardWaiting(topic, null, through, reason);
    }

    public long discardWaiting(String topic, @Nullable Endpoint at, long through, @Nullable String reason) {
        Actor actor = ownerOf(topic).explaining(reason);
        return betweenTurns(topic, at, () -> lanes.discard(topic, at, through, actor));
    }

    /** The first position that {@link #rewind} would cover now. */
    public long rewindsTo(String topic, String consumer, LogRange.@Nullable Bound from) {
        ownerOf(topic);
        EventRules.checkName("consumer name", consumer);
        return rewinds.rewindsTo(topic, consumer, from) + 1;
    }

    /**
     * Has a consumer get the topic's events that it has not applied, from a position or a time on, or else from the
     * earliest. Do it before the consumer is first deployed, and it gets the history in order.
     */
    public void rewind(String topic, String consumer, LogRange.@Nullable Bound from, @Nullable String reason) {
        Actor actor = ownerOf(topic).acting(reason);
        EventRules.checkName("consumer name", consumer);
        betweenTurns(topic, Endpoint.consumer(consumer), () -> rewinds.rewind(topic, consumer, from, actor));
    }

    /**
     * Has a consumer apply the events of one type that it has missed, and returns their number. They come in order, after
     * the later events that it has applied. A running node must take the type.
     */
    public long rewindType(String topic, String consumer, String type, @Nullable String reason) {
        Actor actor = ownerOf(topic).acting(reason);
        return allMissed(
                topic,
                consumer,
                type,
                () -> betweenTurns(
                        topic, Endpoint.consumer(consumer), () -> missed.rewind(topic, consumer, type, actor)));
    }

    /**
     * Discards the events of one type that a consumer has missed, and returns their number. Further ones are passed over
     * quietly, until a release takes the type again.
     */
    public long dismissType(String topic, String consumer, String type, @Nullable String reason) {
        Actor actor = ownerOf(topic).explaining(reason);
        return allMissed(topic, consumer, type, () -> missed.dismiss(topic, consumer, type, actor));
    }

    private static long allMissed(String topic, String consumer, String type, LongSupplier step) {
        EventRules.checkName("consumer name", consumer);
        Text.check("type", type, EventRules.MAX_NAME_LENGTH);
        long events =
                LongStream.generate(step).takeWhile(changed -> changed > 0).sum();
        if (events == 0) {
            throw new Refusal(
                    Refusal.Kind.WRONG_STATE,
                    name(topic, Endpoint.consumer(consumer)) + " has missed no event of the type " + Text.quote(type));
        }
        return events;
    }

    /** Removes a lane that no node has any more, and returns the number of events that it had yet to get. */
    public long remove(String topic, Endpoint at, @Nullable String reason) {
        Actor actor = ownerOf(topic).explaining(reason);
        List<LaneStatus> named = reporter.status(Tenants.ALL).lanes().stream()
                .filter(lane -> lane.topic().equals(topic) && lane.endpoint().equals(at))
                .toList();
        if (named.isEmpty()) {
            throw new Refusal(Refusal.Kind.NOT_FOUND, name(topic, at) + " does not exist");
        }
        if (named.stream().noneMatch(LaneStatus::removable)) {
            throw LaneActions.inUse(topic, at);
        }
        return betweenTurns(topic, at, () -> lanes.remove(topic, at, actor));
    }

    private long betweenTurns(String topic, @Nullable Endpoint at, Supplier<Change> change) {
        long start = Clock.SYSTEM.nanos();
        Duration patience = settings.relay().lease().multipliedBy(2);
        Change result = change.get();
        // A turn that is under way ends within its lease.
        while (result instanceof Change.Busy && !Clock.SYSTEM.hasPassed(patience, start)) {
            Clock.SYSTEM.sleep(Duration.ofMillis(20));
            result = change.get();
        }
        if (result instanceof Change.Done done) {
            sampler.changed();
            return done.events();
        }
        throw new Refusal(
                Refusal.Kind.WRONG_STATE,
                name(topic, at) + (at == null ? " is being sent" : " is at work") + "; pause it first");
    }

    private static String name(String topic, @Nullable Endpoint at) {
        return "The " + (at == null ? "" : Text.line(at.toString(), 300) + " of the ") + "topic " + topic;
    }

    private Caller ownerOf(String topic) {
        Caller caller = caller().ofAllTenants();
        EventRules.checkTopic(topic);
        return caller;
    }

    private void requireParked(UUID id, @Nullable Endpoint at, boolean wasParked) {
        if (!wasParked) {
            EventDetail detail = details.detail(id, at, caller().tenants()).orElseThrow(() -> Refusal.notFound(id));
            State state = at == null
                    ? detail.event().state()
                    : detail.deliveries().stream()
                            .filter(one -> one.endpoint().equals(at))
                            .map(Delivery::state)
                            .findAny()
                            .orElseThrow(() -> new Refusal(
                                    Refusal.Kind.NOT_FOUND,
                                    "The event " + id + " is not for the " + Text.line(at.toString(), 300)));
            throw new Refusal(
                    Refusal.Kind.WRONG_STATE,
                    "The event " + id + " was not parked; it is " + state.name().toLowerCase(Locale.ROOT) + " now");
        }
    }

    private Caller caller() {
        return Caller.of(context, limits);
    }
}
