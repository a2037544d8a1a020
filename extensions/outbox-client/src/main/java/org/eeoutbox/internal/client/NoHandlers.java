package org.eeoutbox.internal.client;

import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ProcessManagedBean;
import org.eeoutbox.OnEvent;
import org.eeoutbox.internal.intake.HandlerMethod;

/** Fails the deployment of a handler that the outbox, which is in another application, would never call. */
public class NoHandlers implements Extension {
    public NoHandlers() {}

    void refuse(@Observes ProcessManagedBean<?> event) {
        event.getAnnotatedBeanClass().getMethods().stream()
                .filter(method -> method.isAnnotationPresent(OnEvent.class))
                .forEach(
                        method -> event.addDefinitionError(
                                new HandlerMethod(
                                                event.getAnnotatedBeanClass().getJavaClass(),
                                                method.getJavaMember(),
                                                method.getAnnotation(OnEvent.class))
                                        .wrong(
                                                "needs the outbox in its own application; depend on outbox-ejb in place of outbox-client")));
    }
}
