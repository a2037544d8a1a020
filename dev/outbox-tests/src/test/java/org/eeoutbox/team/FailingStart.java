package org.eeoutbox.team;

import jakarta.annotation.PostConstruct;
import jakarta.annotation.Resource;
import jakarta.ejb.DependsOn;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;
import jakarta.inject.Inject;
import jakarta.transaction.UserTransaction;
import org.eeoutbox.Event;
import org.eeoutbox.OutboxService;

/** Like a migration that fails after a few ticks, while an event waits for a handler. */
@Singleton
@Startup
@DependsOn({"RelayTimer", "OutboxEventWriter"})
@TransactionManagement(TransactionManagementType.BEAN)
public class FailingStart {
    @Inject
    private OutboxService outbox;

    @Resource
    private UserTransaction transaction;

    @PostConstruct
    void start() {
        try {
            transaction.begin();
            outbox.publish(Event.of("received", "Counted").payload(1));
            transaction.commit();
            Thread.sleep(3000);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        throw new IllegalStateException("The migration has failed");
    }
}
