package org.eeoutbox.internal.ejb.handlers;

import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ProcessManagedBean;
import jakarta.enterprise.inject.spi.ProcessSessionBean;
import jakarta.json.bind.Jsonb;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eeoutbox.OnEvent;
import org.eeoutbox.internal.handler.Handler;
import org.eeoutbox.internal.intake.HandlerMethod;

/** Finds the application's {@code @OnEvent} methods as its beans are discovered. */
public class HandlerBeans implements Extension {
    private final List<Found> found = new CopyOnWriteArrayList<>();

    private record Found(Bean<?> bean, Class<?> type, boolean isEjb) {}

    public HandlerBeans() {}

    void note(@Observes ProcessManagedBean<?> event) {
        Class<?> type = event.getAnnotatedBeanClass().getJavaClass();
        boolean handles = event.getAnnotatedBeanClass().getMethods().stream()
                .anyMatch(method -> method.isAnnotationPresent(OnEvent.class));
        // Payara can discover a class once for each module that sees it.
        if (handles && found.stream().noneMatch(other -> other.type().equals(type))) {
            found.add(new Found(event.getBean(), type, event instanceof ProcessSessionBean<?>));
        }
    }

    /** Throws if a method is wrong. That is left until now, so that it is reported like every other mistake in the set-up. */
    public List<Handler> handlers(
            BeanManager beans,
            Jsonb jsonb,
            HandlerTransactions transactions,
            TransactionSynchronizationRegistry registry) {
        var methods = new ArrayList<HandlerMethod>();
        var handlers = new ArrayList<Handler>();
        for (Found one : found) {
            for (HandlerMethod method : HandlerMethod.of(one.type())) {
                BeanRules.check(method, one.bean());
                methods.add(method);
                handlers.add(new BeanHandler(
                        method,
                        new BeanCalls(method, one.bean(), one.isEjb(), beans),
                        new BeanModule(one.type()),
                        jsonb,
                        transactions,
                        registry));
            }
        }
        HandlerMethod.requireDistinct(methods);
        return handlers;
    }
}
