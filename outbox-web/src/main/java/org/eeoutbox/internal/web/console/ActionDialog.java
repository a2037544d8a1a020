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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.EventIds;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.internal.web.Problem;
import org.eeoutbox.operations.Inspection;
import org.eeoutbox.status.Causes;
import org.eeoutbox.status.Endpoint;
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
                beans.operations().retry(topic, asked.endpoint(), null);
                tell("notice", "Trying " + Plan.name(topic, asked.endpoint()) + " again.");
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
                case "replay", "discard" -> onParked(action.equals("discard"), asked);
                case "rewind" -> LanePlans.rewind(beans, topic, asked);
                case "remove" ->
                    new LanePlans.Remove(
                            topic,
                            Optional.ofNullable(asked.endpoint())
                                    .orElseThrow(() -> new OutboxException("Name the lane")));
                case "pause", "resume" -> new Plan.SetPaused(topic, asked.endpoint(), action.equals("pause"));
                case "discard-waiting" -> discardWaiting(topic, asked.endpoint());
                default -> throw new OutboxException("There is no action " + Text.quote(action));
            };
            tell("confirm", true);
        });
    }

    /** Selected rows each name their own lane, since an event may be parked on others too. */
    private Plan onParked(boolean discards, Parameters asked) {
        var byLane = new HashMap<Optional<Endpoint>, List<UUID>>();
        asked.all("row").stream()
                .map(Parameters::ofQuery)
                .forEach(row -> byLane.computeIfAbsent(Optional.ofNullable(row.endpoint()), lane -> new ArrayList<>())
                        .add(EventIds.require(row.required("id"))));
        List<ParkedFilter> meant = byLane.isEmpty()
                ? List.of(asked.parkedFilter(ZoneOffset.UTC))
                : byLane.entrySet().stream()
                        .map(rows -> ParkedFilter.ofIds(rows.getValue())
                                .at(rows.getKey().orElse(null)))
                        .toList();
        var filters = new ArrayList<ParkedFilter>();
        long parked = 0;
        long held = 0;
        for (ParkedFilter filter : meant) {
            Causes counted = inspection.causes(filter);
            filters.add(filter.until(counted.asOf()));
            parked += counted.parked();
            held += counted.held();
        }
        if (parked == 0) {
            throw new OutboxException("None of these events is parked any more.");
        }
        return new Plan.OnParked(discards, filters, parked, held);
    }

    private Plan discardWaiting(String topic, @Nullable Endpoint at) {
        Waiting waiting = inspection.waiting(topic, at);
        if (waiting.events() == 0) {
            throw new OutboxException("Nothing of this topic is waiting any more.");
        }
        return new Plan.DiscardWaiting(topic, at, waiting.events(), waiting.through());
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
