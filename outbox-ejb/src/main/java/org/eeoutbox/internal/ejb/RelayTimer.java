package org.eeoutbox.internal.ejb;

import jakarta.annotation.PostConstruct;
import jakarta.ejb.ConcurrencyManagement;
import jakarta.ejb.ConcurrencyManagementType;
import jakarta.ejb.DependsOn;
import jakarta.ejb.Schedule;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;
import jakarta.inject.Inject;
import org.eeoutbox.internal.assembly.Scheduler;

/**
 * Sets the relay going each second, once the application is deployed.
 *
 * <p>The callback has no transaction, takes no lock, never blocks and never throws: Payara removes a timer for good
 * after two failures, and a callback that hangs stops all later ticks.
 */
@Singleton
@Startup
@DependsOn("OutboxRuntime")
@ConcurrencyManagement(ConcurrencyManagementType.BEAN)
// Payara runs a timer callback in a transaction in spite of NOT_SUPPORTED on its class.
@TransactionManagement(TransactionManagementType.BEAN)
public class RelayTimer {
    @Inject
    private Scheduler scheduler;

    private Deployment deployment;

    @PostConstruct
    void start() {
        deployment = new Deployment();
    }

    @Schedule(second = "*", minute = "*", hour = "*", timezone = "UTC", persistent = false)
    void tick() {
        if (deployment.hasEnded()) {
            scheduler.tick();
        } else {
            scheduler.stayAlive();
        }
    }
}
