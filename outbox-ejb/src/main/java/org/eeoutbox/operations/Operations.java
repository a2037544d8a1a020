package org.eeoutbox.operations;

import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.eeoutbox.OutboxException;
import org.eeoutbox.rules.EventRules;
import org.eeoutbox.rules.RawEvent;
import org.eeoutbox.rules.Text;
import org.eeoutbox.runtime.OutboxRuntime;
import org.eeoutbox.status.Status;
import org.eeoutbox.store.Actions;
import org.jspecify.annotations.Nullable;

/**
 * An operator's actions. Each commits by itself, whatever the caller's transaction does, together with an audit row
 * that names the caller.
 */
@Stateless(name = "OutboxOperations")
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Operations {
    private static final int MAX_REASON_LENGTH = 2000;

    @Inject
    private OutboxRuntime runtime;

    public Status status() {
        return runtime.outbox().store().backlog().status();
    }

    /**
     * Gives a parked event a new retry budget. The events held behind it follow once it is sent.
     *
     * @throws NotParkedException if it is not parked
     */
    public void replay(UUID id, String operator, @Nullable String reason) {
        requireParked(id, actions().replay(id, by(operator, reason)));
    }

    /**
     * Appends a corrected event to the log, with the same id, and sends it in the parked one's place.
     *
     * @throws NotParkedException if it is not parked
     * @throws OutboxException if the corrected event breaks a rule
     */
    public void replace(UUID id, Correction correction, String operator, String reason) {
        var rules = new EventRules(runtime.outbox().settings().maxPayloadBytes());
        UnaryOperator<RawEvent> checked = event -> {
            RawEvent corrected = correction.apply(event);
            rules.check(corrected);
            return corrected;
        };
        requireParked(id, actions().replace(id, checked, by(operator, required(reason))));
    }

    /**
     * Gives up on a parked event, so that the later events of its key are sent without it. It stays in the log.
     *
     * @throws NotParkedException if it is not parked
     */
    public void discard(UUID id, String operator, String reason) {
        requireParked(id, actions().discard(id, by(operator, required(reason))));
    }

    /** Stops sending a topic, on all nodes, after the batch in flight. Publishing goes on. */
    public void pause(String topic, String operator, @Nullable String reason) {
        EventRules.checkTopic(topic);
        actions().setPaused(topic, true, by(operator, reason));
    }

    public void resume(String topic, String operator, @Nullable String reason) {
        EventRules.checkTopic(topic);
        actions().setPaused(topic, false, by(operator, reason));
    }

    private Actions actions() {
        return runtime.outbox().store().actions();
    }

    private static Actions.By by(String operator, @Nullable String reason) {
        EventRules.checkName("operator's name", operator);
        if (reason == null || reason.isBlank()) {
            return new Actions.By(operator, null);
        }
        Text.check("reason", reason, MAX_REASON_LENGTH);
        return new Actions.By(operator, reason.strip());
    }

    private static String required(@Nullable String reason) {
        if (reason == null || reason.isBlank()) {
            throw new OutboxException("This action needs a reason, for the audit trail");
        }
        return reason;
    }

    private static void requireParked(UUID id, boolean wasParked) {
        if (!wasParked) {
            throw new NotParkedException(id);
        }
    }
}
