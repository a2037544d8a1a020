package org.eeoutbox.internal.ejb.publish;

import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import jakarta.annotation.Resource;
import jakarta.ejb.ConcurrencyManagement;
import jakarta.ejb.ConcurrencyManagementType;
import jakarta.ejb.DependsOn;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceException;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.ejb.StartFailures;
import org.eeoutbox.internal.intake.Servers;
import org.eeoutbox.internal.jdbc.ConnectionSharing;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.DatabaseException;
import org.eeoutbox.internal.jdbc.RowsHidden;
import org.eeoutbox.internal.jdbc.TableName;
import org.eeoutbox.internal.rules.Failure;
import org.eeoutbox.internal.scheduled.Cancellation;
import org.eeoutbox.publish.PendingEvent;

/**
 * Inserts events through the outbox's own persistence unit.
 *
 * <p>It has to be an EJB. Payara enlists a connection in the transaction of the current component call, and at commit the
 * caller's has ended: each insert would commit by itself. And a singleton, since the provider keeps its connection until the
 * transaction ends: GlassFish would enlist that again at a stateless instance's next call, whoever had it by then.
 */
@Singleton(name = "OutboxEventWriter")
@Startup
@DependsOn("OutboxRuntime")
@ConcurrencyManagement(ConcurrencyManagementType.BEAN)
public class EventWriter {
    private static final Pattern SECOND_POOL = Pattern.compile("non-XA Resource|IJ000461|multiple 1PC XAResources");

    @Inject
    private Database database;

    @Inject
    private Settings settings;

    @Inject
    private SamePool samePool;

    @Resource
    private TransactionSynchronizationRegistry transaction;

    @Resource
    private SessionContext context;

    private EntityManagerFactory unit;
    private Inserts inserts;

    @PostConstruct
    @TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
    void start() {

        try {
            TableName table = database.pendingTable();
            inserts = new Inserts(table);
            unit = OwnUnit.start(RowsHidden.in(EnlistedOnly.of(database.dataSource(), transaction)), table);
            checkPools();
        } catch (OutboxException e) {
            throw StartFailures.logged(e);
        }
    }

    private void checkPools() {
        try {
            new PoolCheck(samePool, new ConnectionSharing(database), settings.dataSource()).run(unit);
        } catch (RuntimeException e) {
            unit.close();
            throw e;
        }
    }

    @PreDestroy
    @TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
    void stop() {
        unit.close();
    }

    /**
     * The container's own reference, since CDI's looks that up for each call. Liberty needs none, and refuses a call to an
     * EJB while a transaction completes.
     */
    @TransactionAttribute(TransactionAttributeType.SUPPORTS)
    public EventWriter reference() {
        return Servers.isLiberty() ? this : context.getBusinessObject(EventWriter.class);
    }

    @TransactionAttribute(TransactionAttributeType.MANDATORY)
    public void write(List<PendingEvent> events) {
        // A fresh context, because one that has had its last flush drops new entities silently.
        try (EntityManager entities = unit.createEntityManager()) {
            entities.joinTransaction();
            inserts.run(entities, events);
        } catch (PersistenceException e) {
            throw isSecondPool(e) ? secondPool(e) : e;
        }
    }

    @TransactionAttribute(TransactionAttributeType.MANDATORY)
    public boolean cancel(UUID id) {
        try {
            return new Cancellation(database).cancel(id);
        } catch (DatabaseException e) {
            throw isSecondPool(e) ? secondPool(e) : e;
        }
    }

    // Servers have no exception type for this. Either way the transaction rolls back; only the advice depends on it.
    private static boolean isSecondPool(Throwable error) {
        return Failure.causes(error)
                .anyMatch(cause -> SECOND_POOL.matcher(cause.toString()).find());
    }

    private static OutboxException secondPool(RuntimeException cause) {
        var refusal = new OutboxException(
                "The transaction is rolled back: it uses a pool other than the outbox's, and without XA the two cannot commit"
                        + " together. Set outbox.datasource to the application's data source, or make jdbc/outbox another name for the application's pool",
                cause);
        // Servers do not always pass on why a commit failed.
        System.getLogger(EventWriter.class.getName()).log(Level.ERROR, refusal.getMessage());
        return refusal;
    }
}
