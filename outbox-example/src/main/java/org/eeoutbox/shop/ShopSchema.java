package org.eeoutbox.shop;

import jakarta.annotation.PostConstruct;
import jakarta.annotation.Resource;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;

/** The shop's own migrations, which live beside the outbox's. */
@Singleton
@Startup
@TransactionManagement(TransactionManagementType.BEAN)
public class ShopSchema {
    @Resource(lookup = "jdbc/outbox")
    private DataSource dataSource;

    @PostConstruct
    void migrate() {
        // The baseline lets Flyway start in a schema where the outbox's tables were first.
        Flyway.configure()
                .dataSource(dataSource)
                .baselineOnMigrate(true)
                .baselineVersion("0")
                .load()
                .migrate();
    }
}
