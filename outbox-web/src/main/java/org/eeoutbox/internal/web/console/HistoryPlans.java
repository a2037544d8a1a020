package org.eeoutbox.internal.web.console;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.rules.EventIds;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.internal.web.Words;
import org.eeoutbox.status.Erasable;
import org.eeoutbox.status.ErasureTarget;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.Step;
import org.jspecify.annotations.Nullable;

/** The {@link Plan}s of the pages Consumers and History. */
public final class HistoryPlans {
    private HistoryPlans() {}

    static Plan resend(Beans beans, Parameters asked) {
        String topic = requireNonNullElse(asked.text("topic"), "");
        Route to = Route.typed(requireNonNullElse(asked.text("destination"), ""));
        LogRange range = beans.resending().resolve(topic, asked.logRange(ZoneOffset.UTC));
        return new StartResend(topic, range, to.kind().name().toLowerCase(Locale.ROOT) + ":" + to.destination());
    }

    /** A form's empty field is not part of the target, and spaces around a pasted key are not part of the key. */
    static Plan erase(Beans beans, Parameters asked) {
        Set<String> ids = asked.names("ids");
        Set<String> keys = asked.names("keys");
        var target = new ErasureTarget(
                ids == null ? null : ids.stream().map(EventIds::require).toList(),
                keys == null ? null : List.copyOf(keys),
                asked.text("tenant"),
                asked.text("topic"));
        Erasable counted = beans.erasure().count(target);
        if (counted.events() == 0) {
            throw new OutboxException("No event matches, or all that do are erased already.");
        }
        return new Erase(target, counted.events(), counted.unsent(), String.join(", ", counted.topics()));
    }

    public record StartResend(String topic, LogRange range, String destination) implements Plan {
        @Override
        public String title() {
            return "Resend " + topic + " to " + destination + "?";
        }

        @Override
        public String explanation() {
            return "Its events from position %s to %s will be sent again, with the same ids. A consumer without an inbox will apply them twice."
                    .formatted(number(range.from()), number(range.to()));
        }

        private static String number(LogRange.@Nullable Bound bound) {
            return Words.number(((LogRange.Position) requireNonNull(bound)).value());
        }

        @Override
        public String verb() {
            return "Resend";
        }

        @Override
        public Step step(Beans beans, long after, String reason) {
            beans.resending().start(topic, range, destination, reason);
            return new Step(0, null);
        }

        @Override
        public String outcome(long changed) {
            return "The resend has started. It goes on if you close this page.";
        }
    }

    public record CancelResend(long id) implements Plan {
        @Override
        public String title() {
            return "Cancel the resend " + id + "?";
        }

        @Override
        public String explanation() {
            return "It stops after the batch in flight. What it has sent stays sent.";
        }

        @Override
        public String verb() {
            return "Stop it";
        }

        @Override
        public Step step(Beans beans, long after, String reason) {
            beans.resending().cancel(id, reason);
            return new Step(0, null);
        }

        @Override
        public String outcome(long changed) {
            return "Cancelled the resend " + id + ".";
        }
    }

    public record Revoke(String name) implements Plan {
        @Override
        public String title() {
            return "Revoke the token of " + name + "?";
        }

        @Override
        public String explanation() {
            return "It stops working at once. With a new token, the consumer can go on from where it stands.";
        }

        @Override
        public String verb() {
            return "Revoke";
        }

        @Override
        public Step step(Beans beans, long after, String reason) {
            beans.consumers().revoke(name, reason);
            return new Step(0, null);
        }

        @Override
        public String outcome(long changed) {
            return "Revoked the token of " + name + ".";
        }
    }

    public record Erase(ErasureTarget target, long events, long unsent, String topics) implements Plan {
        @Override
        public String title() {
            return "Erase " + Words.count(events, "event") + " of " + Text.line(topics, 200) + "?";
        }

        @Override
        public String explanation() {
            return "This cannot be undone. It removes payload, headers, key and errors here, but not from brokers, archives or backups."
                    + (unsent == 0 ? "" : " Not sent yet, and then never: " + Words.count(unsent, "event") + ".")
                    + " Keep personal data out of the reason.";
        }

        @Override
        public String verb() {
            return "Erase";
        }

        @Override
        public boolean discards() {
            return true;
        }

        @Override
        public Step step(Beans beans, long after, String reason) {
            return beans.erasure().step(target, after, reason);
        }

        @Override
        public String outcome(long changed) {
            return "Erased " + Words.count(changed, "event") + ".";
        }
    }
}
