package org.eeoutbox.publish;

import jakarta.annotation.PostConstruct;
import jakarta.annotation.Resource;
import jakarta.ejb.ConcurrencyManagement;
import jakarta.ejb.ConcurrencyManagementType;
import jakarta.ejb.DependsOn;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import jakarta.json.bind.JsonbBuilder;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceUnit;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.UUID;
import org.eeoutbox.Event;
import org.eeoutbox.OutboxException;
import org.eeoutbox.OutboxService;
import org.eeoutbox.rules.RawEvent;
import org.eeoutbox.runtime.Outbox;
import org.eeoutbox.runtime.OutboxRuntime;

/** The {@link OutboxService}. */
@Singleton(name = "OutboxService")
@Startup
@DependsOn("OutboxRuntime")
@ConcurrencyManagement(ConcurrencyManagementType.BEAN)
// Not MANDATORY, whose exception does not say what to do.
@TransactionAttribute(TransactionAttributeType.SUPPORTS)
public class Publisher implements OutboxService {
    @Inject
    private OutboxRuntime runtime;

    @Inject
    private CurrentTrace trace;

    @Resource
    private TransactionSynchronizationRegistry transaction;

    @PersistenceUnit(name = "persistence/outbox")
    private EntityManagerFactory injectedFactory;

    private EntityManagerFactory factory;
    private Outbox outbox;
    private Serializer serializer;

    @PostConstruct
    void start() {
        outbox = runtime.outbox();
        serializer = new Serializer(JsonbBuilder.create(), outbox.settings());
        // Takes the provider's own factory: Payara's wrapper finds its unit from the current component, which at commit
        // is the caller.
        try (EntityManager entities = injectedFactory.createEntityManager()) {
            factory = entities.getEntityManagerFactory();
        }
        if (factory.getMetamodel().getEntities().stream().noneMatch(type -> type.getJavaType() == PendingEvent.class)) {
            throw new OutboxException("EE Outbox cannot start. Add <class>" + PendingEvent.class.getName()
                    + "</class> to the application's persistence unit");
        }
    }

    @Override
    public UUID publish(Event event) {
        int status = transaction.getTransactionStatus();
        if (status == jakarta.transaction.Status.STATUS_NO_TRANSACTION) {
            throw new OutboxException("publish needs a transaction: call it from an EJB or a @Transactional method");
        }
        if (status != jakarta.transaction.Status.STATUS_ACTIVE) {
            throw new OutboxException("publish needs an active transaction, but this one has ended, timed out or been"
                    + " marked for rollback");
        }
        // The container marks the transaction for rollback on any exception from here.
        RawEvent checked = serializer.serialize(event, trace::traceparent);
        TransactionEvents.of(transaction, this, factory, outbox::wake)
                .add(new PendingEvent(checked, event.notBefore()));
        return checked.id();
    }
}
