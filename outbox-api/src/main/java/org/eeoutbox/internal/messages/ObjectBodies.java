package org.eeoutbox.internal.messages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import jakarta.jms.Message;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import org.eeoutbox.OutboxException;
import org.jspecify.annotations.Nullable;

/** Gets the bytes of an ObjectMessage. The JMS API gives only the object, and each client has a way of its own. */
final class ObjectBodies {
    private ObjectBodies() {}

    /** Throws rather than let the message be acknowledged without its content. */
    static byte[] of(Message message) {
        String type = message.getClass().getName();
        try {
            Object bytes;
            if (type.startsWith("org.apache.activemq.artemis.ra.")) {
                return of((Message) requireNonNull(field(message, "message")));
            } else if (type.startsWith("org.apache.activemq.artemis.")) {
                bytes = field(message, "data");
            } else if (type.startsWith("org.apache.activemq.")) {
                Object content = call(message, "getContent");
                bytes = content == null
                        ? null
                        : Arrays.copyOfRange(
                                (byte[]) call(content, "getData"),
                                (int) requireNonNull(call(content, "getOffset")),
                                (int) requireNonNull(call(content, "getOffset"))
                                        + (int) requireNonNull(call(content, "getLength")));
            } else if (type.startsWith("org.apache.qpid.")) {
                // An AMQP value that is no text or bytes also comes as an ObjectMessage.
                Object body = call(requireNonNull(call(message, "getFacade")), "getBody");
                Object value = body == null ? null : call(body, "getValue");
                bytes = value != null && value.getClass().getSimpleName().equals("Binary")
                        ? copy((ByteBuffer) requireNonNull(call(value, "asByteBuffer")))
                        : String.valueOf(value).getBytes(UTF_8);
            } else {
                bytes = field(message, "messageBody");
            }
            return bytes == null ? new byte[0] : (byte[]) bytes;
        } catch (ReflectiveOperationException | ClassCastException e) {
            throw new OutboxException(
                    "The next message is an ObjectMessage whose bytes " + type
                            + " does not give; take it off its queue",
                    e);
        }
    }

    private static byte[] copy(ByteBuffer buffer) {
        var bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        return bytes;
    }

    private static @Nullable Object field(Object target, String name) throws ReflectiveOperationException {
        Field field = ancestry(target)
                .flatMap(type -> Stream.of(type.getDeclaredFields()))
                .filter(it -> it.getName().equals(name))
                .findFirst()
                .orElseThrow(() -> new NoSuchFieldException(name));
        field.setAccessible(true);
        return field.get(target);
    }

    private static @Nullable Object call(Object target, String name) throws ReflectiveOperationException {
        Method method = ancestry(target)
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .filter(it -> it.getName().equals(name) && it.getParameterCount() == 0)
                .findFirst()
                .orElseThrow(() -> new NoSuchMethodException(name));
        method.setAccessible(true);
        return method.invoke(target);
    }

    private static Stream<Class<?>> ancestry(Object target) {
        return Stream.<Class<?>>iterate(target.getClass(), Objects::nonNull, Class::getSuperclass);
    }
}
