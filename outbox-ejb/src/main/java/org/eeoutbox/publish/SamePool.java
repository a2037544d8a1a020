package org.eeoutbox.publish;

import jakarta.annotation.Resource;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceException;
import org.eeoutbox.OutboxException;
import org.eeoutbox.runtime.Outbox;
import org.eeoutbox.runtime.OutboxRuntime;

/** Checks at start that the persistence unit and {@code outbox.datasource} share one connection in a transaction. */
@Stateless(name = "OutboxSamePool")
@TransactionAttribute(TransactionAttributeType.REQUIRES_NEW)
public class SamePool {
    @Inject
    private OutboxRuntime runtime;

    @Resource
    private SessionContext context;

    public void check(EntityManagerFactory unit) {
        Outbox outbox = runtime.outbox();
        String ours = outbox.store().connections().current();
        String fix =
                "The persistence unit and outbox.datasource (%s) are not one pool, so an event could be written where no relay reads it."
                                .formatted(outbox.settings().dataSource())
                        + " Set outbox.datasource to the unit's jta-data-source";
        try (EntityManager entities = unit.createEntityManager()) {
            entities.joinTransaction();
            if (!ours.equals(
                    entities.createNativeQuery(outbox.store().connections().query())
                            .getSingleResult())) {
                throw new OutboxException(fix);
            }
        } catch (PersistenceException secondPool) {
            throw new OutboxException(fix, secondPool);
        } finally {
            context.setRollbackOnly();
        }
    }
}
