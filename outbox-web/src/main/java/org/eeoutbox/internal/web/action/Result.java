package org.eeoutbox.internal.web.action;

import jakarta.json.Json;
import jakarta.json.JsonObject;
import java.util.function.LongFunction;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.internal.web.Words;
import org.eeoutbox.status.Step;

/** What a step has done. */
record Result(JsonObject json) {
    static Result done(String notice) {
        return new Result(
                Json.createObjectBuilder().add("notice", Words.visible(notice)).build());
    }

    /** Adds a step to those before it. The notice is for the end, and is given their total. */
    static Result of(Step step, Parameters agreed, LongFunction<String> notice) {
        long changed = agreed.number("changed", 0) + step.events();
        Long next = step.next();
        return next == null
                ? done(notice.apply(changed))
                : new Result(Json.createObjectBuilder()
                        .add("changed", changed)
                        .add("after", next.toString())
                        .build());
    }

    /** As in "Replayed 2 events.", with a word on the difference if the question had another number. */
    static String counted(String did, long changed, Parameters agreed, String whyFewer) {
        long asked = agreed.number("events", changed);
        String difference = changed < asked
                ? " The other " + Words.number(asked - changed) + (asked - changed == 1 ? " was " : " were ") + whyFewer
                        + "."
                : " That is " + Words.number(changed - asked) + " more than were counted, which came meanwhile.";
        return did + " " + Words.count(changed, "event") + "." + (changed == asked ? "" : difference);
    }

    Result with(String name, String value) {
        return new Result(Json.createObjectBuilder(json).add(name, value).build());
    }
}
