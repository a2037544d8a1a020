package org.eeoutbox.internal.web.access;

import jakarta.inject.Inject;
import jakarta.security.auth.message.config.AuthConfigFactory;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;
import org.eclipse.microprofile.config.ConfigProvider;
import org.eeoutbox.internal.config.Settings;

/**
 * Installs the login for this web module alone. Without it, the container's applies, as {@code web.xml} has it.
 *
 * <p>Not through Jakarta Security: on Payara, a mechanism in one module of an EAR takes over, and breaks, the others.
 */
@WebListener
public class LoginSetup implements ServletContextListener {
    @Inject
    private Logins logins;

    private boolean registered;

    @Override
    public void contextInitialized(ServletContextEvent event) {
        // Not from the running outbox, for which a listener must not wait; see Started.
        registered = Settings.ownLogin(ConfigProvider.getConfig());
        if (registered) {
            AuthConfigFactory.getFactory().registerServerAuthModule(new LoginModule(logins), event.getServletContext());
        }
    }

    @Override
    public void contextDestroyed(ServletContextEvent event) {
        if (registered) {
            AuthConfigFactory.getFactory().removeServerAuthModule(event.getServletContext());
        }
    }
}
