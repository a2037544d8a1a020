package org.eeoutbox.internal.web.action;

import jakarta.json.Json;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import java.util.UUID;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.web.Words;
import org.jspecify.annotations.Nullable;

/** What the dialog says before an action is confirmed. */
final class Question {
    private final JsonObjectBuilder json = Json.createObjectBuilder();
    private final JsonArrayBuilder facts = Json.createArrayBuilder();
    private final JsonObjectBuilder pins = Json.createObjectBuilder();

    /** The verb is the word on its button. */
    Question(String verb, String title, String explanation) {
        json.add("verb", verb).add("title", Words.visible(title)).add("explanation", Words.visible(explanation));
    }

    /** Names a part of what is acted on, unless it is null. */
    Question fact(String name, @Nullable Object value) {
        if (value != null) {
            facts.add(Json.createArrayBuilder().add(name).add(Words.visible(Text.clip(value.toString(), 500))));
        }
        return this;
    }

    Question event(String type, @Nullable String key, UUID id) {
        return fact("Event", type + (key == null ? "" : " with the key " + key) + "\n" + id);
    }

    /** Hands a result of the count to the steps, so that they act on what was shown. */
    Question pin(String name, Object value) {
        pins.add(name, value.toString());
        return this;
    }

    /** Whether it gives events up, which takes a reason. */
    Question discards(boolean discards) {
        json.add("discards", discards).add("needsReason", discards);
        return this;
    }

    /** For a correction, which takes a reason too. */
    Question differences(JsonObject byField) {
        json.add("differences", byField).add("needsReason", true);
        return this;
    }

    JsonObject json() {
        return json.add("facts", facts).add("pins", pins).build();
    }
}
