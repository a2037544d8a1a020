package org.eeoutbox.internal.web.console;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Named;
import java.time.Instant;
import java.util.List;
import org.eeoutbox.internal.rules.EventIds;
import org.eeoutbox.status.EventDetail;
import org.eeoutbox.status.EventSummary;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.State;
import org.eeoutbox.status.TopicStatus;
import org.jspecify.annotations.Nullable;

@Named("one")
@RequestScoped
public class EventView extends View {
    private static final int TIMELINE = 10;

    private @Nullable EventDetail detail;
    private Page<EventSummary> timeline = new Page<>(List.of(), null);
    private @Nullable TopicStatus topic;

    @Override
    void load() {
        detail = inspection.event(EventIds.require(requireNonNullElse(query.text("id"), "")));
        EventSummary event = detail.event();
        if (event.key() != null && !event.key().isEmpty()) {
            timeline = inspection.search(event.key(), event.topic(), new Paging(null, TIMELINE));
        }
        if (event.state() == State.WAITING) {
            topic = inspection.status().topics().stream()
                    .filter(status -> status.topic().equals(event.topic()))
                    .findAny()
                    .orElse(null);
        }
    }

    public EventDetail getDetail() {
        return requireNonNull(detail);
    }

    public EventSummary getEvent() {
        return getDetail().event();
    }

    public boolean isParked() {
        return getEvent().state() == State.PARKED;
    }

    public Page<EventSummary> getTimeline() {
        return timeline;
    }

    /** Whether it was sent, and if not, why. */
    public String getAnswer() {
        return switch (getEvent().state()) {
            case SENT -> "The broker accepted it";
            case LOGGED -> "Its route has no destination. It was passed";
            case DISCARDED -> "An operator discarded it";
            case ERASED -> "Its content was erased";
            case SCHEDULED -> "Not sent yet. It is due";
            case RETRYING -> "Not sent yet. It was rejected, and its next attempt is";
            case PARKED -> "Not sent. It stays parked until someone replays, replaces or discards it.";
            case HELD -> "Not sent yet. It waits for an earlier event of its key.";
            case WAITING -> "Not sent yet. " + whyWaiting();
        };
    }

    private String whyWaiting() {
        if (topic != null && topic.paused()) {
            return "Its topic is paused.";
        }
        TopicStatus.Stall stall = topic == null ? null : topic.stall();
        return stall == null ? "It is waiting for its turn." : "Its topic is stalled: " + stall.reason();
    }

    /** The time that ends the answer, if one does. */
    public @Nullable Instant getAnswerTime() {
        return getEvent().resolvedAt() == null ? getEvent().dueAt() : getEvent().resolvedAt();
    }
}
