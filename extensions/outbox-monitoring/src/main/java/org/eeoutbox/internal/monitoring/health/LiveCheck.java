package org.eeoutbox.internal.monitoring.health;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;
import org.eeoutbox.internal.monitoring.Probes;

/** It is up during a long migration too, since it decides whether the whole server is restarted. */
@Liveness
@ApplicationScoped
public class LiveCheck implements HealthCheck {
    @Inject
    private Probes probes;

    @Override
    public HealthCheckResponse call() {
        return HealthCheckResponse.named("outbox-live")
                .status(!probes.hasStarted() || probes.isLive())
                .build();
    }
}
