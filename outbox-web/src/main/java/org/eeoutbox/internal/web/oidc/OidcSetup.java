package org.eeoutbox.internal.web.oidc;

import jakarta.annotation.Priority;
import jakarta.decorator.Decorator;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.BeforeBeanDiscovery;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ProcessAnnotatedType;
import jakarta.enterprise.util.AnnotationLiteral;
import jakarta.interceptor.Interceptor;
import org.eclipse.microprofile.config.ConfigProvider;
import org.eeoutbox.internal.config.Login;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.intake.Servers;

/**
 * Turns the OpenID Connect login on if the settings ask for it. Otherwise Jakarta Security must see nothing of it, since that
 * takes over the login of any application in which it finds a mechanism.
 */
public class OidcSetup implements Extension {
    public OidcSetup() {}

    void define(@Observes BeforeBeanDiscovery event) {
        if (isOn()) {
            event.addAnnotatedType(Mechanism.class, Mechanism.class.getName()).add(Dependent.Literal.INSTANCE);
        }
    }

    // Discovered, since on Payara a class that is added here could inject none of the application's beans.
    void decorate(@Observes ProcessAnnotatedType<OidcLogin> event) {
        if (isOn()) {
            event.configureAnnotatedType()
                    .add(new AnnotationLiteral<Decorator>() {})
                    .add(new Enabled());
        } else {
            event.veto();
        }
    }

    private static boolean isOn() {
        return Settings.login(ConfigProvider.getConfig()) == Login.OIDC && !Servers.isLiberty();
    }

    @SuppressWarnings({"BadAnnotationImplementation", "serial"})
    private static final class Enabled extends AnnotationLiteral<Priority> implements Priority {
        @Override
        public int value() {
            return Interceptor.Priority.APPLICATION;
        }
    }
}
