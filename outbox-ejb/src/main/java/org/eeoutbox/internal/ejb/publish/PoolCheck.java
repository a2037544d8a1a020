package org.eeoutbox.internal.ejb.publish;

import jakarta.persistence.EntityManagerFactory;
import java.lang.System.Logger.Level;
import java.util.EnumSet;
import java.util.Set;
import javax.sql.DataSource;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.ejb.HostUnits;
import org.eeoutbox.internal.ejb.Jndi;
import org.eeoutbox.internal.jdbc.ConnectionSharing;
import org.eeoutbox.internal.jdbc.ConnectionSharing.Sharing;

/** Checks at start that an event cannot commit apart from the application's data. */
record PoolCheck(SamePool samePool, ConnectionSharing connections, String dataSource) {

    void run(EntityManagerFactory ownUnit) {
        if (!samePool.isSharedBy(connections, ownUnit)) {
            throw new OutboxException(
                    "The server does not enlist outbox.datasource (%s) in its transactions, so an event could commit without its data. Name a JTA data source"
                            .formatted(dataSource));
        }
        checkTheApplicationsUnits();
    }

    /**
     * A server rolls back a transaction with two pools that lack XA, so a unit that merely lives elsewhere does no harm.
     * With XA on one of them it commits both, and a crash can leave one without the other.
     */
    private void checkTheApplicationsUnits() {
        Set<String> names = HostUnits.dataSources();
        if (names.contains(dataSource)) {
            return;
        }
        var found = EnumSet.noneOf(Sharing.class);
        for (String name : names) {
            Jndi.find(DataSource.class, name).ifPresent(other -> found.add(samePool.sharing(connections, other)));
        }
        if (found.isEmpty() || found.contains(Sharing.SAME_CONNECTION)) {
            return;
        }
        String problem =
                "The application's persistence units and outbox.datasource (%s) are not one pool, so its entities and its events cannot commit together. Set outbox.datasource to %s"
                        .formatted(dataSource, String.join(" or ", names));
        if (found.contains(Sharing.SECOND_CONNECTION)) {
            throw new OutboxException(problem);
        }
        System.getLogger(PoolCheck.class.getName()).log(Level.WARNING, problem);
    }
}
