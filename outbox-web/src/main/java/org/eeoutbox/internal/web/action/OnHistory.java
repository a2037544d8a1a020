package org.eeoutbox.internal.web.action;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.Map;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.feed.Tokens;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.internal.web.Words;
import org.eeoutbox.operations.Consumers;
import org.eeoutbox.operations.Resending;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.Resend;
import org.eeoutbox.status.Resendable;

/** Resends and the feed's tokens, which both hand out what the log has. */
@ApplicationScoped
public class OnHistory {
    @Inject
    private Resending resending;

    @Inject
    private Consumers consumers;

    Map<String, Action> actions() {
        return Map.of(
                "resend", new Action(this::askResend, this::resend),
                "cancel", new Action(this::askCancel, this::cancel),
                "grant", new Action(null, this::grant),
                "revoke", new Action(OnHistory::askRevoke, this::revoke));
    }

    private Question askResend(Parameters asked) {
        String topic = asked.required("topic");
        String destination = Route.typed(asked.required("destination")).label();
        Resendable counted = resending.count(topic, asked.logRange(asked.zone()));
        String what = (counted.more() ? "at least " : "") + Words.count(counted.events(), "event") + " of " + topic
                + " to " + destination;
        return new Question(
                        "Resend",
                        "Resend " + what + "?",
                        "A resent event keeps its id. A consumer without an inbox will apply it twice.")
                .fact("Event", asked.text("id"))
                .fact("Positions", Words.number(counted.from()) + " to " + Words.number(counted.to()))
                .pin("first", counted.from())
                .pin("last", counted.to())
                .pin("what", what);
    }

    private Result resend(Parameters agreed) {
        var range = new LogRange(
                new LogRange.Position(agreed.number("first", 0)), new LogRange.Position(agreed.number("last", 0)));
        Resend resend =
                resending.start(agreed.required("topic"), range, agreed.required("destination"), agreed.text("reason"));
        return Result.done(
                "Resending " + agreed.required("what") + ". The History page shows it as resend " + resend.id() + ".");
    }

    private Question askCancel(Parameters asked) {
        Resend resend = resending.get(asked.number("resend", 0));
        return new Question(
                        "Stop it",
                        "Cancel the resend " + resend.id() + "?",
                        "It stops after the batch in flight. What it has sent stays sent.")
                .fact("Topic", resend.topic())
                .fact("To", resend.destination())
                .fact("Sent so far", Words.count(resend.sent(), "event"));
    }

    private Result cancel(Parameters agreed) {
        long id = agreed.number("resend", 0);
        resending.cancel(id, agreed.text("reason"));
        return Result.done("Cancelled the resend " + id + ".");
    }

    private Result grant(Parameters asked) {
        String name = Tokens.fold(asked.required("name"));
        String token = consumers.create(name, asked.grantedTopics(), asked.names("tenants"), null);
        return Result.done("Made a token for " + name + ".")
                .with("token", token)
                .with("name", name);
    }

    private static Question askRevoke(Parameters asked) {
        return new Question(
                "Revoke",
                "Revoke the token of " + asked.required("name") + "?",
                "It stops working at once. With a new token, the consumer can go on from where it stands.");
    }

    private Result revoke(Parameters agreed) {
        String name = agreed.required("name");
        consumers.revoke(name, agreed.text("reason"));
        return Result.done("Revoked the token of " + name + ".");
    }
}
