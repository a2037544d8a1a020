package org.eeoutbox.internal.web.access;

import jakarta.annotation.Resource;
import jakarta.inject.Inject;
import jakarta.security.auth.message.config.AuthConfigFactory;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;
import org.eclipse.microprofile.config.ConfigProvider;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.config.Login;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.ejb.StartFailures;
import org.eeoutbox.internal.intake.Servers;

/**
 * Installs the login for this web module alone. Without it, the container's applies, as {@code web.xml} has it.
 *
 * <p>Not through Jakarta Security: on Payara, a mechanism in one module of an EAR takes over, and breaks, the others.
 */
@WebListener
public class LoginSetup implements ServletContextListener {
    @Inject
    private Logins logins;

    @Resource(lookup = "java:app/AppName")
    private String application;

    private boolean registered;

    @Override
    public void contextInitialized(ServletContextEvent event) {
        // Not from the running outbox, for which a listener must not wait; see Started.
        Login login = Settings.login(ConfigProvider.getConfig());
        if (login == Login.OIDC && (Servers.isLiberty() || !application.matches("outbox(-micro)?"))) {
            throw StartFailures.logged(
                    new OutboxException(
                            "outbox.login=oidc is for our own archive under the name outbox, on Payara, WildFly or GlassFish:"
                                    + " Jakarta Security would take over the login of an EAR's other modules. Set up the server's own login, and set outbox.login=container"));
        }
        if (Servers.isLiberty()) {
            // Its default would send the cookie to every application of the server.
            event.getServletContext()
                    .getSessionCookieConfig()
                    .setPath(event.getServletContext().getContextPath());
        }
        registered = login == Login.OUTBOX;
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
