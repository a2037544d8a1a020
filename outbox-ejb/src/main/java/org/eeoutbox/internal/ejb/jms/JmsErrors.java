package org.eeoutbox.internal.ejb.jms;

import jakarta.jms.JMSException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eeoutbox.spi.SendResult;
import org.jspecify.annotations.Nullable;

/**
 * What a JMS client's error means.
 *
 * <p>Types are compared by name, since a server's factory has its own copy of a client's classes. A type stands for its
 * subclasses too, which is what most clients throw.
 */
final class JmsErrors {
    private static final int MAX_CAUSES = 20;

    private static final Set<String> DUPLICATE = Set.of("ActiveMQDuplicateIdException");
    private static final Set<String> OVERLOAD = Set.of(
            "ResourceAllocationException",
            "ResourceAllocationRuntimeException",
            "ActiveMQAddressFullException",
            "ActiveMQConnectionTimedOutException",
            "ActiveMQTransactionTimeoutException");
    private static final Set<String> NO_ACCESS = Set.of(
            "JMSSecurityException",
            "JMSSecurityRuntimeException",
            "InvalidDestinationException",
            "InvalidDestinationRuntimeException",
            "ActiveMQSecurityException",
            "ActiveMQNonExistentQueueException",
            "ActiveMQAddressDoesNotExistException");
    private static final Set<String> BAD_MESSAGE = Set.of("MessageFormatException", "MessageFormatRuntimeException");

    /** OpenMQ has no type for a message that is too large, only these codes of its client and its broker. */
    private static final Pattern TOO_LARGE = Pattern.compile("\\[(C4095|B4026|B4122)]");

    private JmsErrors() {}

    /** Where no probe can show that the destination takes other messages, only a refusal of the message blames it. */
    static SendResult classify(Exception error, boolean canProbe) {
        List<Throwable> causes = Stream.<Throwable>iterate(error, Objects::nonNull, JmsErrors::cause)
                .limit(MAX_CAUSES)
                .toList();
        if (isAny(causes, DUPLICATE)) {
            return new SendResult.Duplicate();
        }
        if (isAny(causes, OVERLOAD) || isAny(causes, NO_ACCESS)) {
            return new SendResult.Unavailable(error, isAny(causes, OVERLOAD));
        }
        boolean refused = isAny(causes, BAD_MESSAGE)
                || causes.stream()
                        .anyMatch(cause -> TOO_LARGE.matcher(cause.toString()).find());
        return canProbe || refused ? new SendResult.Failed(error) : new SendResult.Unavailable(error, false);
    }

    private static @Nullable Throwable cause(Throwable error) {
        return error.getCause() == null && error instanceof JMSException jms
                ? jms.getLinkedException()
                : error.getCause();
    }

    private static boolean isAny(List<Throwable> causes, Set<String> types) {
        return causes.stream()
                .flatMap(cause -> Stream.<Class<?>>iterate(cause.getClass(), Objects::nonNull, Class::getSuperclass))
                .anyMatch(type -> types.contains(type.getSimpleName()));
    }
}
