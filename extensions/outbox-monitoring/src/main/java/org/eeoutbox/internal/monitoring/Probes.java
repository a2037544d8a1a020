package org.eeoutbox.internal.monitoring;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import org.eeoutbox.internal.ejb.Started;
import org.eeoutbox.internal.schema.Schema;

/** What the probes and the server's health checks say. */
@ApplicationScoped
public class Probes {
    @Inject
    private Started started;

    public boolean hasStarted() {
        return started.outbox().isDone();
    }

    public boolean isLive() {
        return hasStarted() && started.outbox().join().scheduler().isLive();
    }

    public boolean isReady() {
        return hasStarted() && new Schema(started.outbox().join().database()).isCurrent();
    }
}
