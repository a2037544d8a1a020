package org.eeoutbox.operations;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import jakarta.annotation.Resource;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.util.List;
import java.util.regex.Pattern;
import org.eeoutbox.OutboxException;
import org.eeoutbox.config.Role;
import org.eeoutbox.runtime.OutboxRuntime;
import org.eeoutbox.status.Erasable;
import org.eeoutbox.status.ErasureTarget;
import org.eeoutbox.status.Step;
import org.eeoutbox.store.Actor;
import org.eeoutbox.store.Erasures;
import org.jspecify.annotations.Nullable;

/**
 * Removes the payload, headers, key and error text of events, for good. An event that was not sent yet never will be. It commits
 * by itself, whatever the caller's transaction does.
 */
@Stateless(name = "OutboxErasure")
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
@RolesAllowed(Role.ERASE)
public class Erasure {
    @Inject
    private OutboxRuntime runtime;

    @Resource
    private SessionContext context;

    public Erasable count(ErasureTarget target) {
        return erasures().count(target, Caller.of(context, runtime).tenants());
    }

    /** Returns the number of events. If it is cut short, call it again. */
    public long erase(ErasureTarget target, @Nullable String reason) {
        return Step.all(after -> step(target, after, reason));
    }

    /** Erases the next thousand. Start after 0, and go on after {@link Step#next}. */
    public Step step(ErasureTarget target, long after, @Nullable String reason) {
        Actor actor = Caller.of(context, runtime).explaining(reason);
        for (String key : requireNonNullElse(target.keys(), List.<String>of())) {
            Pattern asAWord = Pattern.compile("(?iU)(?<![\\w-])" + Pattern.quote(key.strip()) + "(?![\\w-])");
            if (!key.isBlank() && asAWord.matcher(requireNonNull(reason)).find()) {
                throw new OutboxException(
                        "The reason quotes a key, and the audit trail would keep it. Name the request instead");
            }
        }
        runtime.outbox().sampler().changed();
        return erasures().step(target, after, actor);
    }

    private Erasures erasures() {
        return runtime.outbox().store().erasures();
    }
}
