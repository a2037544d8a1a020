package org.eeoutbox.internal.web.console;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Named;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.eeoutbox.internal.rules.Pasted;
import org.eeoutbox.internal.web.Verdict;
import org.eeoutbox.status.AuditEntry;
import org.eeoutbox.status.Delivery;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.EventDetail;
import org.eeoutbox.status.EventSummary;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.State;
import org.eeoutbox.status.TopicStatus;
import org.jspecify.annotations.Nullable;

/** One event. Its answer, its actions and its content are those of the lane that is asked for, or that most needs attention. */
@Named("one")
@RequestScoped
public class EventView extends View {
    private static final int TIMELINE = 10;

    private @Nullable EventDetail detail;
    private @Nullable Delivery shown;
    private Page<EventSummary> timeline = new Page<>(List.of(), null);
    private List<LaneStatus> lanes = List.of();

    @Override
    void load() {
        Endpoint asked = query.verbatim().endpoint();
        detail = inspection.event(Pasted.requireId(requireNonNullElse(query.text("id"), "")), asked);
        EventSummary event = detail.event();
        shown = detail.deliveries().stream()
                .filter(one -> asked == null
                        ? one.state() == event.state()
                        : one.endpoint().equals(asked))
                .findFirst()
                .orElse(null);
        if (event.key() != null && !event.key().isEmpty()) {
            timeline = inspection.search(event.key(), event.topic(), new Paging(null, TIMELINE));
        }
        if (detail.deliveries().stream().anyMatch(one -> one.state() == State.WAITING)) {
            lanes = inspection.status().lanes().stream()
                    .filter(lane -> lane.topic().equals(event.topic()))
                    .toList();
        }
    }

    public EventDetail getDetail() {
        return requireNonNull(detail);
    }

    public EventSummary getEvent() {
        return getDetail().event();
    }

    public @Nullable Endpoint getLane() {
        return shown == null ? null : shown.endpoint();
    }

    /** Names the event on the lane that is shown. */
    public String getQuery() {
        return "id=" + getEvent().id()
                + (shown == null ? "" : "&" + LaneQuery.of(getEvent().topic(), shown.endpoint()));
    }

    public State getState() {
        return shown == null || getEvent().state() == State.ERASED ? getEvent().state() : shown.state();
    }

    public boolean isParked() {
        return getState() == State.PARKED;
    }

    public boolean isErased() {
        return getState() == State.ERASED;
    }

    /** Where a resend goes unless the operator says otherwise. Empty if no resend can name that, and null if the event cannot be resent. */
    public @Nullable String getResendTo() {
        return isErased() || getDetail().receiver() != null
                ? null
                : getDetail().deliveries().stream()
                        .filter(one ->
                                one.destination() != null && (one.state() == State.SENT || one.state() == State.LOGGED))
                        .min(Comparator.comparing(one -> !one.equals(shown)))
                        .map(one -> one.endpoint().name().matches("(queue|topic):[^@]*")
                                ? one.endpoint().name()
                                : "")
                        .orElse(null);
    }

    /** Changes whenever the content that is shown may have. Only a correction makes it differ between lanes. */
    public String getRevision() {
        List<Long> corrections = getDetail().audit().stream()
                .filter(entry -> entry.action().equals("replace"))
                .map(AuditEntry::id)
                .toList();
        return isErased()
                ? "erased"
                : Integer.toHexString(
                        Objects.hash(corrections, corrections.isEmpty() ? "" : getQuery(), me.isReader()));
    }

    /** Whether the page has this content already, so that a refresh need not load it again. */
    public boolean isContentKnown() {
        return getRevision().equals(request.getHeader("Outbox-Revision"));
    }

    public Page<EventSummary> getTimeline() {
        return timeline;
    }

    /** Whether it has arrived, and if not, why. */
    public String getAnswer() {
        if (isErased()) {
            return "Its content was erased"
                    + getDetail().audit().stream()
                            .filter(entry -> entry.action().equals("erase"))
                            .map(entry -> " by " + entry.operator())
                            .findAny()
                            .orElse("");
        }
        if (shown == null) {
            return getState() == State.LOGGED
                    ? "No consumer was there for it. It was received"
                    : answer(getState(), "sent", "It is waiting for its turn.");
        }
        return (shown.consumer() != null || getDetail().deliveries().size() > 1 ? "At " + shown.endpoint() + ": " : "")
                + answer(shown);
    }

    public String answer(Delivery delivery) {
        if (delivery.state() == State.LOGGED && !"none".equals(delivery.destination())) {
            return delivery.consumer() == null
                    ? "Not sent. Its route did not have this destination then. It was passed"
                    : "Not applied. The consumer had no handler for this type, and passed it over";
        }
        long destinations = lanes.stream()
                .filter(lane -> lane.is(Endpoint.Kind.DESTINATION))
                .count();
        String whose =
                delivery.consumer() != null ? "The consumer" : destinations > 1 ? "The destination" : "Its topic";
        String why = lanes.stream()
                .filter(lane -> lane.endpoint().equals(delivery.endpoint()))
                .findAny()
                .map(lane -> whyWaiting(whose, lane))
                .orElse("");
        return answer(delivery.state(), delivery.consumer() == null ? "sent" : "applied", why);
    }

    private static String answer(State state, String done, String whyWaiting) {
        return switch (state) {
            case SENT -> "The broker accepted it";
            case APPLIED -> "It was applied";
            case LOGGED -> "Its route has no destination. It was passed";
            case MISSED ->
                "Not applied. It was passed over while no running node took its type, and is kept until someone rewinds or dismisses that type.";
            case DISCARDED -> "An operator discarded it";
            case ERASED -> "Its content was erased";
            case SCHEDULED -> "Not sent yet. It is due";
            case RETRYING -> "Not " + done + " yet. It was rejected, and its next attempt is";
            case PARKED -> "Not " + done + ". It stays parked until someone replays, replaces or discards it.";
            case HELD -> "Not " + done + " yet. It waits for an earlier event of its key.";
            case WAITING -> "Not " + done + " yet. " + whyWaiting;
        };
    }

    private static String whyWaiting(String whose, LaneStatus lane) {
        if (Verdict.isPaused(lane)) {
            return whose + " is paused.";
        }
        if (lane.leftOver() || lane.removable()) {
            return "No running application has this "
                    + lane.endpoint().kind().name().toLowerCase(Locale.ROOT) + ".";
        }
        TopicStatus.Stall stall = lane.stall();
        return stall == null ? "It is waiting for its turn." : whose + " is stalled: " + stall.reason();
    }

    /** The time that ends the answer, if one does. */
    public @Nullable Instant getAnswerTime() {
        if (shown != null && getState() != State.ERASED) {
            return time(shown);
        }
        return getEvent().resolvedAt() == null ? getEvent().dueAt() : getEvent().resolvedAt();
    }

    public @Nullable Instant time(Delivery delivery) {
        return delivery.resolvedAt() == null ? delivery.dueAt() : delivery.resolvedAt();
    }
}
