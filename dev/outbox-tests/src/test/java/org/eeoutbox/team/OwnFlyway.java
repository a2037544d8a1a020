package org.eeoutbox.team;

import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;
import org.flywaydb.core.Flyway;

/** Migrates with whichever Flyway the application has. */
@WebListener
public class OwnFlyway implements ServletContextListener {
    @Override
    public void contextInitialized(ServletContextEvent event) {
        String version = Flyway.configure()
                .dataSource("jdbc:h2:mem:flyway;DB_CLOSE_DELAY=-1", "sa", "")
                .load()
                .migrate()
                .flywayVersion;
        event.getServletContext().log("Migrated by Flyway " + version);
    }
}
