package org.eeoutbox.internal.ejb.publish;

import jakarta.annotation.Resource;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import javax.sql.DataSource;
import org.eeoutbox.internal.jdbc.ConnectionSharing;

/** Tries out, each in a transaction that it rolls back, what shares the outbox's connection. */
@Stateless(name = "OutboxSamePool")
@TransactionAttribute(TransactionAttributeType.REQUIRES_NEW)
public class SamePool {
    @Resource
    private SessionContext context;

    public boolean isSharedBy(ConnectionSharing outbox, EntityManagerFactory unit) {
        try (EntityManager entities = unit.createEntityManager()) {
            entities.joinTransaction();
            return outbox.isShared(
                    query -> (String) entities.createNativeQuery(query).getSingleResult());
        } finally {
            context.setRollbackOnly();
        }
    }

    public ConnectionSharing.Sharing sharing(ConnectionSharing outbox, DataSource other) {
        try {
            return outbox.sharing(other);
        } finally {
            context.setRollbackOnly();
        }
    }
}
