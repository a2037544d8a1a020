package org.eeoutbox.internal.ejb.publish;

import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceException;
import jakarta.persistence.spi.PersistenceProvider;
import jakarta.persistence.spi.PersistenceProviderResolverHolder;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import javax.sql.DataSource;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.intake.Servers;
import org.eeoutbox.internal.jdbc.TableName;
import org.eeoutbox.internal.rules.Failure;
import org.jspecify.annotations.Nullable;

/**
 * Starts the outbox's persistence unit, as a container would.
 *
 * <p>It is in no {@code persistence.xml}, where a second unit would break the application's unnamed
 * {@code @PersistenceContext}. Providers also read settings from the JVM and the class path, so those are overruled here.
 */
final class OwnUnit {
    private static final String H2_PLATFORM = "org.eclipse.persistence.platform.database.H2Platform";

    private OwnUnit() {}

    static EntityManagerFactory start(DataSource pool, TableName table) {
        PersistenceProvider provider = provider();
        var settings = new HashMap<String, @Nullable Object>();
        try {
            settings.putAll(
                    provider.getClass().getName().startsWith("org.hibernate.")
                            ? forHibernate(provider)
                            : forEclipseLink(pool, table));
            settings.put("jakarta.persistence.schema-generation.database.action", "none");
            return provider.createContainerEntityManagerFactory(new UnitInfo(pool, new UnitLoader(table)), settings);
        } catch (PersistenceException | ReflectiveOperationException e) {
            throw new OutboxException(
                    "%s could not start the outbox's persistence unit: %s"
                            .formatted(
                                    provider.getClass().getName(), Failure.of(e).summary()),
                    e);
        }
    }

    /** The server's comes before one that the application brings, which may not know the server's transactions. */
    private static PersistenceProvider provider() {
        ClassLoader application = Thread.currentThread().getContextClassLoader();
        return PersistenceProviderResolverHolder.getPersistenceProviderResolver().getPersistenceProviders().stream()
                .min(Comparator.comparing(provider -> {
                    ClassLoader loader = provider.getClass().getClassLoader();
                    return application.equals(loader)
                            || OwnUnit.class.getClassLoader().equals(loader);
                }))
                .orElseThrow(() -> new OutboxException("The server has no Jakarta Persistence provider; enable one"));
    }

    private static Map<String, @Nullable Object> forHibernate(PersistenceProvider provider)
            throws ReflectiveOperationException {
        var settings = new HashMap<String, @Nullable Object>();
        // These are hibernate.properties and the system properties. A null takes one back.
        var global = (Properties) Class.forName(
                        "org.hibernate.cfg.Environment",
                        true,
                        provider.getClass().getClassLoader())
                .getMethod("getProperties")
                .invoke(null);
        global.stringPropertyNames().forEach(name -> settings.put(name, null));
        settings.put("hibernate.archive.scanner", "org.hibernate.boot.archive.scan.internal.DisabledScanner");
        settings.put("hibernate.classLoader.tccl_lookup_precedence", "never");
        return settings;
    }

    // EclipseLink takes each setting that is not given from the system properties.
    private static Map<String, Object> forEclipseLink(DataSource pool, TableName table) {
        return Map.of(
                // Its sessions are the whole server's, by name.
                "eclipselink.session-name", "eeoutbox-" + UUID.randomUUID(),
                "eclipselink.target-server", targetServer(),
                "eclipselink.target-database", table.product().equals("H2") ? H2_PLATFORM : table.product(),
                "eclipselink.ddl-generation", "none",
                "eclipselink.weaving", "false",
                "eclipselink.jdbc.bind-parameters", "true",
                "eclipselink.logging.parameters", "false",
                "jakarta.persistence.transactionType", "JTA",
                "jakarta.persistence.jtaDataSource", pool);
    }

    /** Tells EclipseLink where the transaction manager is. */
    private static String targetServer() {
        if (Servers.isPayaraOrGlassFish()) {
            return "Glassfish";
        }
        return Servers.isLiberty() ? "WebSphere_Liberty" : "JBoss";
    }
}
