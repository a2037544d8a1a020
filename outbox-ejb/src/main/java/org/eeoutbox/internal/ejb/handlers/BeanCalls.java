package org.eeoutbox.internal.ejb.handlers;

import static java.util.Objects.requireNonNull;

import jakarta.ejb.EJBException;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.context.spi.CreationalContext;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eeoutbox.Unavailable;
import org.eeoutbox.internal.intake.HandlerMethod;
import org.jspecify.annotations.Nullable;

/** Calls a handler's method through the container, so that its scope and its interceptors apply. */
final class BeanCalls {
    /** How the servers say that an EJB is being undeployed. */
    private static final Pattern STOPPING = Pattern.compile(
            "NoSuchEJBException|EJBComponentUnavailableException|Attempt to invoke when container is in");

    private final Bean<?> bean;
    private final BeanManager beans;
    private final boolean shared;
    private final Type view;
    private final Method method;
    private volatile @Nullable Object reference;

    BeanCalls(HandlerMethod handler, Bean<?> bean, boolean isEjb, BeanManager beans) {
        this.bean = bean;
        this.beans = beans;
        shared = isEjb || bean.getScope() != Dependent.class;
        // An EJB with an interface has no other view.
        view = bean.getTypes().stream()
                .filter(type -> in(type, handler.method()).isPresent())
                .max(Comparator.comparing(type -> type.equals(handler.owner())))
                .orElseThrow(() -> handler.wrong(
                        "is in none of its bean's views; add it to the interface, or make the EJB a @LocalBean"));
        method = in(view, handler.method()).orElseThrow();
        method.setAccessible(true);
    }

    private static Optional<Method> in(Type view, Method wanted) {
        Type raw = view instanceof ParameterizedType generic ? generic.getRawType() : view;
        return Stream.of(((Class<?>) raw).getMethods())
                .filter(method -> method.getName().equals(wanted.getName())
                        && Arrays.equals(method.getParameterTypes(), wanted.getParameterTypes()))
                .findFirst();
    }

    /** Throws what the method threw, without the container's wrappers. */
    void call(Object[] arguments) throws Throwable {
        CreationalContext<?> dependents = beans.createCreationalContext(bean);
        try {
            Object target = reference;
            if (target == null) {
                target = beans.getReference(bean, view, dependents);
                reference = shared ? target : null;
            }
            method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw unwrap(requireNonNull(e.getCause()));
        } finally {
            if (!shared) {
                dependents.release();
            }
        }
    }

    private static Throwable unwrap(Throwable thrown) {
        Throwable error = thrown;
        while (error.getCause() != null && error instanceof EJBException) {
            error = error.getCause();
        }
        return thrown instanceof EJBException
                        && STOPPING.matcher(error.toString()).find()
                ? new Unavailable("The application is stopping", error)
                : error;
    }
}
