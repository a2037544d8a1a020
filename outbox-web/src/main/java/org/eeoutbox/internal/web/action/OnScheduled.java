package org.eeoutbox.internal.web.action;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.EventIds;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.internal.web.Words;
import org.eeoutbox.operations.Scheduling;
import org.eeoutbox.status.EventSummary;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.ScheduledFilter;

/** Cancels scheduled events, or sends them now. */
@ApplicationScoped
public class OnScheduled {
    private static final int NAMED = 3;

    @Inject
    private Scheduling scheduling;

    Map<String, Action> actions() {
        return Map.of(
                "cancel-scheduled",
                        new Action(
                                asked -> ask(true, asked),
                                agreed -> done(
                                        "Cancelled", scheduling.cancel(ids(agreed), agreed.text("reason")), agreed)),
                "send-scheduled",
                        new Action(
                                asked -> ask(false, asked),
                                agreed -> done(
                                        "Released", scheduling.sendNow(ids(agreed), agreed.text("reason")), agreed)));
    }

    private static List<UUID> ids(Parameters asked) {
        return asked.all("row").stream().map(EventIds::require).toList();
    }

    private Question ask(boolean cancels, Parameters asked) {
        List<EventSummary> events = scheduling
                .list(ScheduledFilter.ofIds(ids(asked)), new Paging(null, Paging.MAX_LIMIT))
                .items();
        if (events.isEmpty()) {
            throw new OutboxException("Nothing of this is scheduled any more.");
        }
        String count = Words.count(events.size(), "scheduled event");
        Question question = cancels
                ? new Question(
                        "Cancel " + Words.count(events.size(), "event"),
                        "Cancel " + count + "?",
                        "This cannot be undone. A cancelled event is deleted and never sent, and only the audit trail keeps its id.")
                : new Question(
                        "Send now",
                        "Send " + count + " now?",
                        "A released event is due at once, and follows what has been published until now.");
        events.stream().limit(NAMED).forEach(event -> question.event(event.type(), event.key(), event.id()));
        return question.fact("And", events.size() > NAMED ? (events.size() - NAMED) + " more" : null)
                .fact(
                        "Topic",
                        Words.names(events.stream()
                                .map(EventSummary::topic)
                                .distinct()
                                .toList()))
                .discards(cancels)
                .pin("events", events.size());
    }

    private static Result done(String did, int changed, Parameters agreed) {
        return Result.done(Result.counted(did, changed, agreed, "no longer scheduled"));
    }
}
