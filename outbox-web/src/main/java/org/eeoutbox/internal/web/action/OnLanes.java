package org.eeoutbox.internal.web.action;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.internal.web.Words;
import org.eeoutbox.operations.Inspection;
import org.eeoutbox.operations.Operations;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.Waiting;
import org.jspecify.annotations.Nullable;

/** The actions on a topic's destination, consumer or receiver. */
@ApplicationScoped
public class OnLanes {
    @Inject
    private Inspection inspection;

    @Inject
    private Operations operations;

    private record Lane(String topic, @Nullable Endpoint at) {
        static Lane of(Parameters asked) {
            return new Lane(asked.required("topic"), asked.endpoint());
        }

        Endpoint named() {
            return Optional.ofNullable(at)
                    .orElseThrow(() -> new OutboxException("Name the consumer or the destination"));
        }

        boolean isReceiver() {
            return at != null && at.kind() == Endpoint.Kind.RECEIVER;
        }

        @Override
        public String toString() {
            return at == null ? topic : "the " + at + " of " + topic;
        }
    }

    Map<String, Action> actions() {
        return Map.of(
                "retry", new Action(null, this::retry),
                "pause", new Action(this::askPause, this::pause),
                "resume", new Action(this::askResume, this::resume),
                "discard-waiting", new Action(this::askDiscard, this::discard),
                "rewind", new Action(this::askRewind, this::rewind),
                "remove", new Action(this::askRemove, this::remove));
    }

    /** A receiver has a row for each source that it has had. */
    private Stream<LaneStatus> rows(Lane lane) {
        return inspection.status().lanes().stream()
                .filter(one -> one.topic().equals(lane.topic())
                        && (lane.at() == null
                                ? one.is(Endpoint.Kind.DESTINATION) && !one.leftOver()
                                : one.endpoint().equals(lane.at())));
    }

    private Counts counts(Lane lane) {
        return rows(lane).map(LaneStatus::counts).reduce(Counts.NONE, Counts::plus);
    }

    private static Question withSources(Question question, Stream<LaneStatus> rows) {
        rows.forEach(row -> question.fact("From", row.from()));
        return question;
    }

    private Result retry(Parameters asked) {
        Lane lane = Lane.of(asked);
        operations.retry(lane.topic(), lane.at(), null);
        return Result.done("Trying " + lane + " again.");
    }

    private Question askPause(Parameters asked) {
        Lane lane = Lane.of(asked);
        return withSources(
                new Question(
                        "Pause",
                        "Pause " + lane + "?",
                        "All nodes stop it after the batch in flight. Publishing and every other lane go on, and nothing is lost."),
                lane.isReceiver() ? rows(lane) : Stream.empty());
    }

    private Result pause(Parameters agreed) {
        Lane lane = Lane.of(agreed);
        operations.pause(lane.topic(), lane.at(), agreed.text("reason"));
        return Result.done("Paused " + lane + ".");
    }

    private Question askResume(Parameters asked) {
        Lane lane = Lane.of(asked);
        return new Question("Resume", "Resume " + lane + "?", "What has waited will follow, in order.")
                .fact("Waiting", Words.count(counts(lane).waiting(), "event"));
    }

    private Result resume(Parameters agreed) {
        Lane lane = Lane.of(agreed);
        operations.resume(lane.topic(), lane.at(), agreed.text("reason"));
        return Result.done("Resumed " + lane + ".");
    }

    private Question askDiscard(Parameters asked) {
        Lane lane = Lane.of(asked);
        Waiting waiting = inspection.waiting(lane.topic(), lane.at());
        Counts counts = counts(lane);
        // The overview counts these as waiting too.
        long others = Math.max(0, counts.waiting() - waiting.events());
        String stay = Words.count(others, "waiting event")
                + " that an operator has replayed or freed, or that the relay has yet to log";
        if (waiting.events() == 0) {
            throw new OutboxException(
                    others == 0
                            ? "Nothing of " + lane + " is waiting any more."
                            : "There is nothing to discard: this leaves the " + stay + ".");
        }
        return new Question(
                        "Discard",
                        "Discard " + Words.count(waiting.events(), "waiting event") + " of " + lane + "?",
                        "This is for a topic that should never have existed, such as a mistyped one. It cannot be undone, and it breaks each key's order. If the destination is only down, do nothing: the events will be sent when it is back.")
                .fact("Leaves", others == 0 ? null : stay)
                .fact("Leaves", counts.stuck() == 0 ? null : Words.number(counts.stuck()) + " parked, retrying or held")
                .discards(true)
                .pin("through", waiting.through())
                .pin("events", waiting.events());
    }

    private Result discard(Parameters agreed) {
        Lane lane = Lane.of(agreed);
        long changed =
                operations.discardWaiting(lane.topic(), lane.at(), agreed.number("through", 0), agreed.text("reason"));
        return Result.done(Result.counted("Discarded", changed, agreed, "no longer waiting"));
    }

    private Question askRewind(Parameters asked) {
        Lane lane = Lane.of(asked);
        long position = operations.rewindsTo(
                lane.topic(), lane.named().name(), asked.logRange(asked.zone()).from());
        return new Question(
                        "Rewind",
                        "Rewind " + lane + "?",
                        "From position " + Words.number(position)
                                + " on, it gets each event that it has not applied, also those that were discarded or parked. They come after any later ones that it has applied already, so a new consumer is best rewound before it is deployed.")
                .pin("position", position);
    }

    private Result rewind(Parameters agreed) {
        Lane lane = Lane.of(agreed);
        long position = agreed.number("position", Long.MAX_VALUE);
        operations.rewind(lane.topic(), lane.named().name(), new LogRange.Position(position), agreed.text("reason"));
        return Result.done("Rewound " + lane + " to position " + Words.number(position) + ".");
    }

    private Question askRemove(Parameters asked) {
        Lane lane = Lane.of(asked);
        if (lane.isReceiver()) {
            return withSources(
                            new Question(
                                    "Remove",
                                    "Remove " + lane + "?",
                                    "The outbox forgets where it stood in each source named here. What it has received stays, and a source that a running node has goes on."),
                            rows(lane).filter(LaneStatus::removable))
                    .discards(true);
        }
        long events = rows(lane)
                .mapToLong(row -> row.counts().waiting() + row.counts().stuck() + row.missed())
                .sum();
        return new Question(
                        "Remove",
                        "Remove " + lane + "?",
                        "It never gets the events that wait, are parked or were missed there, and retention no longer keeps them for it. If its application is only down, or may be rolled back, do nothing.")
                .fact("Gives up", Words.count(events, "event"))
                .discards(true);
    }

    private Result remove(Parameters agreed) {
        Lane lane = Lane.of(agreed);
        long events = operations.remove(lane.topic(), lane.named(), agreed.text("reason"));
        return Result.done(
                lane.isReceiver()
                        ? "Removed " + lane + " from each source that no node has."
                        : "Removed " + lane + ", and gave up " + Words.count(events, "event") + ".");
    }
}
