package org.eeoutbox.team;

import jakarta.annotation.PostConstruct;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;
import jakarta.transaction.Transactional;
import org.eeoutbox.Event;
import org.eeoutbox.OutboxService;

/** Publishes while its application is being deployed: 1 from a startup bean, and 2 from a listener, through CDI. */
@Singleton
@Startup
public class AtStartup {
    @Inject
    private OutboxService outbox;

    @PostConstruct
    void start() {
        outbox.publish(Event.of("startup", "Test").payload(1));
    }

    @ApplicationScoped
    public static class Announcer {
        @Inject
        private OutboxService outbox;

        @Transactional
        public void announce() {
            outbox.publish(Event.of("startup", "Test").payload(2));
        }
    }

    @WebListener
    public static class Listener implements ServletContextListener {
        @Inject
        private Announcer announcer;

        @Override
        public void contextInitialized(ServletContextEvent event) {
            announcer.announce();
        }
    }
}
