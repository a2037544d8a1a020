package org.eeoutbox.internal.web.console;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import jakarta.ejb.EJBAccessException;
import jakarta.faces.context.FacesContext;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.Serializable;
import java.time.ZoneOffset;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.internal.web.Problem;
import org.eeoutbox.operations.Inspection;
import org.eeoutbox.status.Causes;
import org.eeoutbox.status.ParkedFilter;
import org.eeoutbox.status.Step;
import org.eeoutbox.status.Waiting;
import org.jspecify.annotations.Nullable;
import org.primefaces.PrimeFaces;

/**
 * The dialog behind every action button: it counts, asks, and then acts a step at a time, as {@code console.js} calls for
 * each. A step is a transaction, so stopping between two loses nothing.
 */
@Named("dialog")
@ViewScoped
public class ActionDialog implements Serializable {
    private static final long serialVersionUID = 1L;

    @Inject
    @SuppressWarnings("serial") // The container injects a serializable proxy.
    private Inspection inspection;

    @Inject
    @SuppressWarnings("serial")
    private Beans beans;

    private @Nullable Plan plan;
    private @Nullable Long after;
    private long changed;

    public @Nullable Plan getPlan() {
        return plan;
    }

    public void ask() {
        plan = null;
        after = 0L;
        changed = 0;
        answering(() -> {
            Parameters asked = Parameters.ofQuery(parameter("ask"));
            String action = requireNonNullElse(asked.text("do"), "");
            String topic = requireNonNullElse(asked.text("topic"), "");
            if (action.equals("retry")) {
                beans.operations().retry(topic, null);
                tell("notice", "Trying " + topic + " again.");
                return;
            }
            String name = requireNonNullElse(asked.text("name"), "");
            if (action.equals("grant")) {
                tell("token", beans.consumers().create(name, asked.grantedTopics(), asked.names("tenants"), null));
                return;
            }
            plan = switch (action) {
                case "revoke" -> new HistoryPlans.Revoke(name);
                case "resend" -> HistoryPlans.resend(beans, asked);
                case "cancel" -> new HistoryPlans.CancelResend(asked.number("resend", 0));
                case "erase" -> HistoryPlans.erase(beans, asked);
                case "replay", "discard" -> onParked(action.equals("discard"), asked.parkedFilter(ZoneOffset.UTC));
                case "pause", "resume" -> new Plan.SetPaused(topic, action.equals("pause"));
                case "discard-waiting" -> discardWaiting(topic);
                default -> throw new OutboxException("There is no action " + Text.quote(action));
            };
            tell("confirm", true);
        });
    }

    private Plan onParked(boolean discards, ParkedFilter filter) {
        Causes counted = inspection.causes(filter);
        if (counted.parked() == 0) {
            throw new OutboxException("None of these events is parked any more.");
        }
        return new Plan.OnParked(discards, filter.until(counted.asOf()), counted.parked(), counted.held());
    }

    private Plan discardWaiting(String topic) {
        Waiting waiting = inspection.waiting(topic);
        if (waiting.events() == 0) {
            throw new OutboxException("Nothing of this topic is waiting any more.");
        }
        return new Plan.DiscardWaiting(topic, waiting.events(), waiting.through());
    }

    public void step() {
        answering(() -> {
            if (plan == null || after == null) {
                throw new OutboxException("This has been done already.");
            }
            Step step = plan.step(beans, after, parameter("reason"));
            after = step.next();
            changed += step.events();
            if (after == null) {
                tell("notice", plan.outcome(changed));
            } else {
                tell("changed", changed);
            }
        });
    }

    private static void answering(Runnable action) {
        try {
            action.run();
        } catch (OutboxException e) {
            tell("problem", requireNonNull(e.getMessage()));
        } catch (EJBAccessException e) {
            tell("problem", Problem.lackingRole().detail());
        }
    }

    private static String parameter(String name) {
        return FacesContext.getCurrentInstance()
                .getExternalContext()
                .getRequestParameterMap()
                .getOrDefault(name, "");
    }

    private static void tell(String name, Object value) {
        PrimeFaces.current().ajax().addCallbackParam(name, value);
    }
}
