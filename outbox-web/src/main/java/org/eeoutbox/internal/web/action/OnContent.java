package org.eeoutbox.internal.web.action;

import static java.util.Objects.requireNonNullElse;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.Json;
import jakarta.json.JsonObjectBuilder;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.eeoutbox.OutboxException;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.config.Role;
import org.eeoutbox.internal.rules.EventIds;
import org.eeoutbox.internal.rules.Pasted;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.internal.web.RequestMemory;
import org.eeoutbox.internal.web.TextArea;
import org.eeoutbox.internal.web.Words;
import org.eeoutbox.operations.Correction;
import org.eeoutbox.operations.Erasure;
import org.eeoutbox.operations.Inspection;
import org.eeoutbox.operations.Operations;
import org.eeoutbox.status.Content;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.Erasable;
import org.eeoutbox.status.ErasureTarget;
import org.eeoutbox.status.EventSummary;
import org.eeoutbox.status.Step;
import org.jspecify.annotations.Nullable;

/** Replaces and erases what events carry. */
@ApplicationScoped
public class OnContent {
    @Inject
    private Inspection inspection;

    @Inject
    private Operations operations;

    @Inject
    private Erasure erasure;

    @Inject
    private HttpServletRequest request;

    /** A form's fields beside the stored content, which is empty for an editor who may not read it. */
    private record Edit(UUID id, @Nullable Endpoint at, String oldText, String oldHeaders, Correction correction) {}

    Map<String, Action> actions() {
        return Map.of(
                "replace",
                new Action(this::askReplace, this::replace),
                "erase",
                new Action(this::askErase, this::erase));
    }

    private Edit edit(Parameters form) {
        UUID id = EventIds.require(form.required("id"));
        Endpoint at = form.verbatim().endpoint();
        boolean reads = request.isUserInRole(Role.READ);
        Content old = reads ? inspection.content(id, at, RequestMemory.of(request)::add) : new Content(null, null);
        Payload payload = old.payload();
        String oldText = payload != null && payload.isText() ? payload.text() : "";
        String oldHeaders = requireNonNullElse(old.headers(), "");
        String headers = changed(form.exact("headers"), oldHeaders);
        var correction = new Correction(
                changed(form.exact("payload"), oldText),
                null,
                headers != null && headers.isBlank() ? "{}" : headers,
                reads ? form.required("basis") : null);
        correction.requireBasis(old);
        if (correction.text() == null && headers == null) {
            throw new OutboxException("Nothing has been changed. To try the event again as it is, replay it.");
        }
        return new Edit(id, at, oldText, oldHeaders, correction);
    }

    /** Returns null for a field that was left alone. */
    private static @Nullable String changed(@Nullable String typed, String old) {
        String meant = typed == null ? old : new TextArea(old).meant(typed);
        return meant.equals(old) ? null : meant;
    }

    private Question askReplace(Parameters asked) {
        Edit edit = edit(asked);
        EventSummary event = inspection.event(edit.id(), edit.at()).event();
        JsonObjectBuilder differences = Json.createObjectBuilder();
        Optional.ofNullable(edit.correction().text())
                .ifPresent(text -> differences.add("Payload", Difference.between(edit.oldText(), text)));
        Optional.ofNullable(edit.correction().headers())
                .ifPresent(text -> differences.add("Headers", Difference.between(edit.oldHeaders(), text)));
        return new Question(
                        "Replace and send",
                        "Replace 1 parked event?",
                        "The correction keeps the id and the place in the key's order. The original stays in the log.")
                .event(event.type(), event.key(), event.id())
                .fact("At", edit.at())
                .differences(differences.build());
    }

    private Result replace(Parameters agreed) {
        Edit edit = edit(agreed);
        operations.replace(edit.id(), edit.at(), edit.correction(), agreed.text("reason"));
        return Result.done("Replaced 1 event.");
    }

    /** A form's empty field is not part of the target, and spaces around a pasted key are not part of the key. */
    private static ErasureTarget target(Parameters form) {
        Set<String> ids = form.names("ids");
        Set<String> keys = form.names("keys");
        return new ErasureTarget(
                ids == null ? null : ids.stream().map(Pasted::requireId).toList(),
                keys == null ? null : List.copyOf(keys),
                form.text("tenant"),
                form.text("topic"));
    }

    private Question askErase(Parameters asked) {
        ErasureTarget target = target(asked);
        Erasable counted = erasure.count(target);
        if (counted.events() == 0) {
            throw new OutboxException(
                    "No event matches, or all that do are erased already. A key must match whole, and case matters.");
        }
        return new Question(
                        "Erase",
                        "Erase " + Words.count(counted.events(), "event") + " of " + Words.names(counted.topics())
                                + "?",
                        "This cannot be undone. It removes payload, headers, key and errors here, but not from brokers, archives or backups. Keep personal data out of the reason.")
                .fact("Ids", names(target.ids()))
                .fact("Keys", names(target.keys()))
                .fact("Tenant", target.tenant())
                .fact(
                        "Never sent",
                        counted.unsent() == 0
                                ? null
                                : Words.count(counted.unsent(), "event") + ", not sent or applied yet")
                .discards(true)
                .pin("events", counted.events());
    }

    private static @Nullable String names(@Nullable List<?> values) {
        return values == null
                ? null
                : Words.names(values.stream().map(String::valueOf).sorted().toList());
    }

    private Result erase(Parameters agreed) {
        Step step = erasure.step(target(agreed), agreed.number("after", 0), agreed.text("reason"));
        return Result.of(step, agreed, changed -> Result.counted("Erased", changed, agreed, "gone already"));
    }
}
