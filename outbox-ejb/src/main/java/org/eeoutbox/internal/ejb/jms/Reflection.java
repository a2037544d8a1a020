package org.eeoutbox.internal.ejb.jms;

import static java.util.Objects.requireNonNull;

import jakarta.jms.JMSException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.eeoutbox.OutboxException;
import org.jspecify.annotations.Nullable;

/** Calls into a client library by name, since a server's factory has its own copy of the classes. For one thread at a time. */
final class Reflection {
    private final Map<List<Object>, Method> methods = new HashMap<>();

    /** A class as the owner of an object knows it. */
    static Class<?> type(Object beside, String name) throws JMSException {
        try {
            return Class.forName(name, true, beside.getClass().getClassLoader());
        } catch (ClassNotFoundException e) {
            throw failure(e);
        }
    }

    static Object make(Object beside, String type, String argument) throws JMSException {
        try {
            return type(beside, type).getConstructor(String.class).newInstance(argument);
        } catch (ReflectiveOperationException e) {
            throw failure(e);
        }
    }

    /** Throws if the result is null. */
    Object call(Object target, String name, Object... arguments) throws JMSException {
        return requireNonNull(ask(target, name, arguments), name);
    }

    /** A class as the target means one of its static methods. */
    @Nullable
    Object ask(Object target, String name, Object... arguments) throws JMSException {
        Class<?> type = target instanceof Class<?> given ? given : target.getClass();
        try {
            return methods.computeIfAbsent(List.of(type, name), key -> find(type, name, arguments))
                    .invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof JMSException own ? own : failure(requireNonNull(e.getCause()));
        } catch (IllegalAccessException e) {
            throw failure(e);
        }
    }

    private static Method find(Class<?> type, String name, Object[] arguments) {
        Method found = Stream.concat(
                        Stream.of(type.getMethods()), ancestry(type).flatMap(it -> Stream.of(it.getDeclaredMethods())))
                .filter(method -> method.getName().equals(name) && method.getParameterCount() == arguments.length)
                .filter(method -> arguments.length == 0 || method.getParameterTypes()[0].isInstance(arguments[0]))
                .findFirst()
                .orElseThrow(() -> unknown(type, name));
        found.setAccessible(true);
        return found;
    }

    static Field field(Object target, String name) {
        Field found = ancestry(target.getClass())
                .flatMap(type -> Stream.of(type.getDeclaredFields()))
                .filter(field -> field.getName().equals(name))
                .findFirst()
                .orElseThrow(() -> unknown(target.getClass(), name));
        found.setAccessible(true);
        return found;
    }

    private static Stream<Class<?>> ancestry(Class<?> type) {
        return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass);
    }

    private static OutboxException unknown(Class<?> type, String member) {
        return new OutboxException(
                "This version of " + type.getName() + " lacks " + member
                        + ", without which the outbox cannot tell that a message is kept. Give the broker's URL instead of a factory");
    }

    static JMSException failure(Throwable cause) {
        var failure = new JMSException(String.valueOf(cause.getMessage()));
        failure.initCause(cause);
        return failure;
    }
}
