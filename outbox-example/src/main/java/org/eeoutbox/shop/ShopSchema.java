package org.eeoutbox.shop;

import jakarta.annotation.PostConstruct;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;

/** The shop's own migrations, which live beside the outbox's. */
@Singleton
@Startup
@TransactionManagement(TransactionManagementType.BEAN)
public class ShopSchema {
    @PostConstruct
    @SuppressWarnings("BanJNDI") // WildFly would resolve this name in a @Resource against the module.
    void migrate() {
        DataSource dataSource;
        try {
            dataSource = InitialContext.doLookup("jdbc/outbox");
        } catch (NamingException e) {
            throw new IllegalStateException(e);
        }
        // Flyway's own way with Liberty's class loader fails on a path with a space.
        var loader = new ClassLoader(ShopSchema.class.getClassLoader()) {};
        // The baseline lets Flyway start in a schema where the outbox's tables were first.
        Flyway.configure(loader)
                .dataSource(dataSource)
                .baselineOnMigrate(true)
                .baselineVersion("0")
                .load()
                .migrate();
    }
}
