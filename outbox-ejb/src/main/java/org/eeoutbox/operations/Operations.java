package org.eeoutbox.operations;

import jakarta.annotation.Resource;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.Locale;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.config.Role;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.parking.ParkedActions;
import org.eeoutbox.internal.relay.TopicActions;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.rules.RawEvent;
import org.eeoutbox.internal.search.EventDetails;
import org.eeoutbox.internal.status.Sampler;
import org.eeoutbox.status.ParkedFilter;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Step;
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
    private Settings settings;

    @Inject
    private ParkedActions actions;

    @Inject
    private TopicActions topics;

    @Inject
    private EventDetails details;

    @Inject
    private Sampler sampler;

    @Resource
    private SessionContext context;

    /** Gives a parked event a new retry budget. The events held behind it follow once it is sent. */
    public void replay(UUID id, @Nullable String reason) {
        requireParked(id, actions.replay(id, caller().acting(reason)));
    }

    /** Appends a corrected event to the log, with the same id, and sends it in the parked one's place. */
    @RolesAllowed(Role.EDIT)
    public void replace(UUID id, Correction correction, @Nullable String reason) {
        var rules = new EventRules(settings.maxPayloadBytes());
        UnaryOperator<RawEvent> checked = event -> {
            RawEvent corrected = correction.apply(event);
            rules.check(corrected);
            return corrected;
        };
        requireParked(id, actions.replace(id, checked, caller().explaining(reason)));
    }

    /** Gives up on a parked event, so that the later events of its key are sent without it. It stays in the log. */
    public void discard(UUID id, @Nullable String reason) {
        requireParked(id, actions.discard(id, caller().explaining(reason)));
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

    /** Stops sending a topic, on all nodes, after the batch in flight. Publishing goes on. */
    public void pause(String topic, @Nullable String reason) {
        topics.setPaused(topic, true, ownerOf(topic).acting(reason));
    }

    public void resume(String topic, @Nullable String reason) {
        topics.setPaused(topic, false, ownerOf(topic).acting(reason));
    }

    /** Has a stalled topic tried at the next tick. */
    public void retry(String topic, @Nullable String reason) {
        if (!topics.retry(topic, ownerOf(topic).acting(reason))) {
            throw new Refusal(Refusal.Kind.WRONG_STATE, "The topic " + topic + " is not stalled");
        }
    }

    /** Gives up on a stalled or paused topic's waiting events, up to a position, and returns their number. */
    public long discardWaiting(String topic, long through, @Nullable String reason) {
        Actor actor = ownerOf(topic).explaining(reason);
        long start = Clock.SYSTEM.nanos();
        Duration patience = settings.relay().lease().multipliedBy(2);
        TopicActions.Discard result = topics.discard(topic, through, actor);
        // An attempt that is under way ends within its lease.
        while (result instanceof TopicActions.Discard.Busy && !Clock.SYSTEM.hasPassed(patience, start)) {
            Clock.SYSTEM.sleep(Duration.ofMillis(100));
            result = topics.discard(topic, through, actor);
        }
        if (result instanceof TopicActions.Discard.Done done) {
            sampler.changed();
            return done.events();
        }
        throw new Refusal(Refusal.Kind.WRONG_STATE, "The topic " + topic + " is being sent; pause it first");
    }

    private Caller ownerOf(String topic) {
        Caller caller = caller().ofAllTenants();
        EventRules.checkTopic(topic);
        return caller;
    }

    private void requireParked(UUID id, boolean wasParked) {
        if (!wasParked) {
            State state = details.detail(id, caller().tenants())
                    .orElseThrow(() -> Refusal.notFound(id))
                    .event()
                    .state();
            throw new Refusal(
                    Refusal.Kind.WRONG_STATE,
                    "The event " + id + " was not parked; it is " + state.name().toLowerCase(Locale.ROOT) + " now");
        }
    }

    private Caller caller() {
        return Caller.of(context, settings);
    }
}
