package org.eeoutbox.internal.web.action;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.Map;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.internal.web.Words;
import org.eeoutbox.operations.Inspection;
import org.eeoutbox.operations.Operations;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.LaneStatus;

/** The actions on the events of one type that a consumer has missed. */
@ApplicationScoped
public class OnTypes {
    private static final String WHY_FEWER = "no longer missed";

    @Inject
    private Inspection inspection;

    @Inject
    private Operations operations;

    private record Missed(String topic, String consumer, String type) {
        static Missed of(Parameters asked) {
            return new Missed(
                    asked.required("topic"),
                    asked.required("consumer"),
                    asked.verbatim().required("type"));
        }
    }

    Map<String, Action> actions() {
        return Map.of(
                "rewind-type", new Action(this::askRewind, this::rewind),
                "dismiss-type", new Action(this::askDismiss, this::dismiss));
    }

    private Question askRewind(Parameters asked) {
        return ask(
                Missed.of(asked),
                "Rewind",
                "The consumer gets them in their order, but after the later events of their keys that it has applied already. A running node must have a handler for the type.");
    }

    private Result rewind(Parameters agreed) {
        Missed missed = Missed.of(agreed);
        long events = operations.rewindType(missed.topic(), missed.consumer(), missed.type(), agreed.text("reason"));
        return Result.done(Result.counted("Rewound", events, agreed, WHY_FEWER));
    }

    private Question askDismiss(Parameters asked) {
        return ask(
                        Missed.of(asked),
                        "Dismiss",
                        "They are discarded at this consumer, and retention no longer keeps them for it. Further events of the type are passed over quietly, until a release takes it again. If its handler is coming back, do nothing.")
                .discards(true);
    }

    private Result dismiss(Parameters agreed) {
        Missed missed = Missed.of(agreed);
        long events = operations.dismissType(missed.topic(), missed.consumer(), missed.type(), agreed.text("reason"));
        return Result.done(Result.counted("Dismissed", events, agreed, WHY_FEWER));
    }

    private Question ask(Missed missed, String verb, String explanation) {
        LaneStatus lane = inspection.status().lanes().stream()
                .filter(one -> one.topic().equals(missed.topic())
                        && one.endpoint().equals(Endpoint.consumer(missed.consumer()))
                        && count(one, missed) > 0)
                .findAny()
                .orElseThrow(() -> new OutboxException("The consumer " + missed.consumer()
                        + " has no missed event of the type " + missed.type() + " any more."));
        long events = count(lane, missed);
        return new Question(
                        verb,
                        verb + " " + Words.count(events, "missed event") + " of the type " + missed.type() + "?",
                        explanation)
                .fact("Consumer", missed.consumer() + (lane.paused() ? ", which is paused" : ""))
                .fact("Topic", missed.topic())
                .pin("events", events);
    }

    private static long count(LaneStatus lane, Missed missed) {
        return lane.types().stream()
                .filter(type -> type.type().equals(missed.type()))
                .mapToLong(LaneStatus.Type::missed)
                .sum();
    }
}
