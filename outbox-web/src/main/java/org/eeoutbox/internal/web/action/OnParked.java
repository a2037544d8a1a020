package org.eeoutbox.internal.web.action;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.EventIds;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.internal.web.Times;
import org.eeoutbox.internal.web.Words;
import org.eeoutbox.operations.Inspection;
import org.eeoutbox.operations.Operations;
import org.eeoutbox.status.Causes;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.ParkedFilter;
import org.eeoutbox.status.Step;

/** Replays and discards one parked event, the selected ones, or all that match a filter. */
@ApplicationScoped
public class OnParked {
    private static final int NAMED = 3;

    @Inject
    private Inspection inspection;

    @Inject
    private Operations operations;

    Map<String, Action> actions() {
        return Map.of(
                "replay", new Action(asked -> ask(false, asked), agreed -> step(false, agreed)),
                "discard", new Action(asked -> ask(true, asked), agreed -> step(true, agreed)));
    }

    /** Selected rows each name their own lane, since an event may be parked on others too. */
    private static List<ParkedFilter> meant(Parameters asked, Instant until) {
        var byLane = new HashMap<Optional<Endpoint>, List<UUID>>();
        asked.all("row").stream()
                .map(row -> Parameters.ofQuery(row).verbatim())
                .forEach(row -> byLane.computeIfAbsent(Optional.ofNullable(row.endpoint()), lane -> new ArrayList<>())
                        .add(EventIds.require(row.required("id"))));
        return byLane.isEmpty()
                ? List.of(asked.verbatim().parkedFilter(null).until(until))
                : byLane.entrySet().stream()
                        .map(rows -> ParkedFilter.ofIds(rows.getValue())
                                .at(rows.getKey().orElse(null))
                                .until(until))
                        .toList();
    }

    private Question ask(boolean discards, Parameters asked) {
        Instant now = inspection.time();
        List<ParkedFilter> filters = meant(asked, now);
        List<Causes> counts = filters.stream().map(inspection::causes).toList();
        long events = counts.stream().mapToLong(Causes::parked).sum();
        if (events == 0) {
            throw new OutboxException("Nothing of this is parked any more.");
        }
        List<Causes.Cause> causes =
                counts.stream().flatMap(count -> count.causes().stream()).toList();
        List<String> topics = causes.stream()
                .flatMap(cause -> cause.topics().stream())
                .distinct()
                .toList();
        String verb = discards ? "Discard" : "Replay";
        String explanation = explanation(
                discards, events, counts.stream().mapToLong(Causes::held).sum(), isPaused(topics, filters));
        Question question = new Question(verb, verb + " " + Words.count(events, "parked event") + "?", explanation)
                .discards(discards)
                .pin("asOf", now)
                .pin("events", events);
        if (events <= NAMED) {
            filters.stream()
                    .flatMap(filter -> inspection.parked(filter, new Paging(null, NAMED)).items().stream())
                    .forEach(event -> question.event(event.type(), event.key(), event.id())
                            .fact("At", event.endpoint()));
        } else {
            filters.forEach(filter -> question.fact("At", filter.at())
                    .fact("Type", filter.type())
                    .fact("Key", filter.key())
                    .fact("Tenant", filter.tenant()));
        }
        question.fact("Topic", Words.names(topics))
                .fact("Parked from", asked.text("from"))
                .fact("Parked until", asked.text("to"));
        List<String> names = causes.stream().map(Causes.Cause::cause).distinct().toList();
        names.stream().limit(NAMED).forEach(cause -> question.fact("Cause", cause));
        long gone = asked.all("row").size() - events;
        return question.fact("And", names.size() > NAMED ? "further causes" : null)
                .fact("Left out", gone > 0 ? Words.number(gone) + " of those selected, no longer parked" : null);
    }

    private boolean isPaused(List<String> topics, List<ParkedFilter> filters) {
        return inspection.status().lanes().stream()
                .anyMatch(lane -> lane.paused()
                        && lane.counts().parked() > 0
                        && topics.contains(lane.topic())
                        && filters.stream()
                                .anyMatch(filter ->
                                        filter.at() == null || filter.at().equals(lane.endpoint())));
    }

    private static String explanation(boolean discards, long events, long held, boolean paused) {
        String what = discards
                ? "This cannot be undone, and it breaks the key's order: consumers will get later events of the key without ever getting "
                        + (events == 1 ? "this one." : "these.")
                : "What still fails will be parked again.";
        String behind = " The " + Words.count(held, "event") + " held behind " + (events == 1 ? "it" : "them")
                + " will follow, in order.";
        return what
                + (held == 0 ? "" : behind)
                + (paused
                        ? " A paused topic or consumer sends nothing, and its held events stay held, until it is resumed."
                        : "");
    }

    /** There are several filters only for the rows of one page, which take one step. */
    private Result step(boolean discards, Parameters agreed) {
        long after = agreed.number("after", 0);
        String reason = agreed.text("reason");
        Step step = meant(agreed, Times.parse("asOf", agreed.required("asOf"), null)).stream()
                .map(filter -> discards
                        ? operations.discardMatching(filter, after, reason)
                        : operations.replayMatching(filter, after, reason))
                .reduce((some, more) -> new Step(some.events() + more.events(), null))
                .orElseThrow();
        return Result.of(
                step,
                agreed,
                changed ->
                        Result.counted(discards ? "Discarded" : "Replayed", changed, agreed, "dealt with meanwhile"));
    }
}
