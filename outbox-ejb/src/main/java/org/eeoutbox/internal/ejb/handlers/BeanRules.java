package org.eeoutbox.internal.ejb.handlers;

import jakarta.ejb.Asynchronous;
import jakarta.ejb.Stateful;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;
import jakarta.enterprise.context.ConversationScoped;
import jakarta.enterprise.context.SessionScoped;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.transaction.Transactional;
import java.lang.annotation.Annotation;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.eeoutbox.internal.intake.HandlerMethod;

/** Refuses a handler whose effect would commit apart from its mark, or that cannot be called outside a user's session. */
final class BeanRules {
    private static final Set<String> JOINING = Set.of("REQUIRED", "MANDATORY", "SUPPORTS");

    private BeanRules() {}

    static void check(HandlerMethod handler, Bean<?> bean) {
        Stream.concat(
                        find(handler, TransactionAttribute.class)
                                .map(found -> found.value().name())
                                .stream(),
                        find(handler, Transactional.class)
                                .map(found -> found.value().name())
                                .stream())
                .filter(kind -> !JOINING.contains(kind))
                .forEach(kind -> {
                    throw handler.wrong("must run in the outbox's transaction, and so cannot be " + kind);
                });
        if (find(handler, TransactionManagement.class)
                .filter(found -> found.value() == TransactionManagementType.BEAN)
                .isPresent()) {
            throw handler.wrong("must run in the outbox's transaction, and so its EJB cannot manage its own");
        }
        // By name, since Jakarta Concurrency and MicroProfile each have one too.
        if (Stream.concat(
                        Stream.of(handler.method().getAnnotations()),
                        Stream.of(handler.owner().getAnnotations()))
                .anyMatch(found -> found.annotationType().getSimpleName().equals(Asynchronous.class.getSimpleName()))) {
            throw handler.wrong("must run in the outbox's transaction, and so cannot be asynchronous");
        }
        if (find(handler, Stateful.class).isPresent()
                || bean.getScope() == SessionScoped.class
                || bean.getScope() == ConversationScoped.class) {
            throw handler.wrong("is on a bean that belongs to a session; make it @ApplicationScoped or @Stateless");
        }
    }

    private static <A extends Annotation> Optional<A> find(HandlerMethod handler, Class<A> type) {
        return Stream.of(handler.method(), handler.method().getDeclaringClass(), handler.owner())
                .flatMap(place -> Stream.ofNullable(place.getAnnotation(type)))
                .findFirst();
    }
}
