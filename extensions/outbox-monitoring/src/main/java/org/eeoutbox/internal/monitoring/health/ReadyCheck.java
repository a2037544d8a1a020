package org.eeoutbox.internal.monitoring.health;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.eeoutbox.internal.monitoring.Probes;

/** It stays up without the broker, since publishing goes on. */
@Readiness
@ApplicationScoped
public class ReadyCheck implements HealthCheck {
    @Inject
    private Probes probes;

    @Override
    public HealthCheckResponse call() {
        return HealthCheckResponse.named("outbox-ready")
                .status(probes.isReady())
                .build();
    }
}
