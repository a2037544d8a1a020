package org.eeoutbox.internal.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.bind.Jsonb;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.eeoutbox.Envelope;
import org.eeoutbox.OnEvent;
import org.eeoutbox.OutboxException;
import org.eeoutbox.Payload;
import org.eeoutbox.Unprocessable;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.rules.Text;

/** A method with {@link OnEvent} whose signature has been checked. */
public record HandlerMethod(Class<?> owner, Method method, OnEvent on) {
    private static final Set<String> NOT_PAYLOADS =
            Set.of("org.eeoutbox.Event", "org.eeoutbox.Payload", "jakarta.jms.Message");

    /** Returns a class's handlers, inherited ones too. Throws if one is wrong, and names it. */
    public static List<HandlerMethod> of(Class<?> owner) {
        var found = new ArrayList<HandlerMethod>();
        var signatures = new HashSet<List<Object>>();
        for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
            Stream.of(type.getDeclaredMethods()).forEach(method -> add(owner, method, signatures, found));
        }
        Stream.of(owner.getMethods())
                .filter(Method::isDefault)
                .forEach(method -> add(owner, method, signatures, found));
        found.sort(Comparator.comparing(HandlerMethod::toString));
        return found;
    }

    // A method that overrides a handler is one only if it says so itself.
    private static void add(Class<?> owner, Method method, Set<List<Object>> signatures, List<HandlerMethod> found) {
        OnEvent on = method.getAnnotation(OnEvent.class);
        if (!method.isSynthetic()
                && signatures.add(List.of(method.getName(), List.of(method.getParameterTypes())))
                && on != null) {
            var handler = new HandlerMethod(owner, method, on);
            handler.checkNames();
            handler.checkSignature();
            found.add(handler);
        }
    }

    private void checkNames() {
        try {
            EventRules.checkName("consumer name", on.consumer());
            EventRules.checkTopic(on.topic());
            if (!on.type().isEmpty()) {
                EventRules.checkName("type", on.type());
            }
        } catch (OutboxException e) {
            throw wrong("is wrong. " + e.getMessage());
        }
        if (!on.consumer().equals(on.consumer().strip())
                || !on.type().equals(on.type().strip())) {
            throw wrong("has a space around its consumer's name or its type");
        }
    }

    private void checkSignature() {
        int modifiers = method.getModifiers();
        if (!Modifier.isPublic(modifiers) || Modifier.isStatic(modifiers) || Modifier.isFinal(modifiers)) {
            throw wrong("must be public, and neither static nor final");
        }
        if (method.getReturnType() != void.class) {
            throw wrong("must return void, since its transaction ends when it returns");
        }
        List<Type> payloads = Stream.of(method.getGenericParameterTypes())
                .filter(type -> type != Envelope.class)
                .toList();
        int parameters = method.getParameterCount();
        if (parameters == 0 || payloads.size() > 1 || parameters - payloads.size() > 1) {
            throw wrong("must take the payload, the Envelope, or both, and nothing else");
        }
        for (Type payload : payloads) {
            if (payload instanceof TypeVariable<?> || NOT_PAYLOADS.contains(payload.getTypeName())) {
                throw wrong("cannot take a " + payload.getTypeName()
                        + "; take a class of your own, a String, a byte[] or the Envelope");
            }
        }
    }

    /** Refuses two handlers that would take the same event for one consumer, which has only one mark for it. */
    public static void requireDistinct(List<HandlerMethod> handlers) {
        for (int i = 0; i < handlers.size(); i++) {
            OnEvent on = handlers.get(i).on;
            for (HandlerMethod other : handlers.subList(0, i)) {
                if (on.consumer().equals(other.on.consumer())
                        && (other.takes(on.topic(), on.type())
                                || handlers.get(i).takes(other.on.topic(), other.on.type()))) {
                    throw handlers.get(i)
                            .wrong(
                                    "and %s take the same events of the topic %s for the consumer %s; give them different types or consumers"
                                            .formatted(other, on.topic(), Text.quote(on.consumer())));
                }
            }
        }
    }

    public boolean takes(String topic, String type) {
        return on.topic().equals(topic) && (on.type().isEmpty() || on.type().equals(type));
    }

    /** Throws {@link Unprocessable} if the payload does not fit. */
    public Object[] arguments(Envelope event, Jsonb jsonb) {
        return Stream.of(method.getGenericParameterTypes())
                .map(type -> type == Envelope.class ? event : read(event.payload(), type, jsonb))
                .toArray();
    }

    private Object read(Payload payload, Type type, Jsonb jsonb) {
        if (type == byte[].class) {
            return payload.bytes();
        }
        String misfit = "The payload does not fit the "
                + (type instanceof Class<?> plain ? plain.getSimpleName() : type.getTypeName()) + " that " + this
                + " takes";
        Object value;
        try {
            String text = payload.isText()
                    ? payload.text()
                    : UTF_8.newDecoder()
                            .decode(ByteBuffer.wrap(payload.bytes()))
                            .toString();
            value = type == String.class ? text : jsonb.fromJson(text, type);
        } catch (CharacterCodingException | RuntimeException e) {
            throw new Unprocessable(misfit, e);
        }
        if (value == null) {
            throw new Unprocessable(misfit + ": it is null");
        }
        return value;
    }

    /** The error for a mistake in this method, which the clause describes. */
    public OutboxException wrong(String clause) {
        return new OutboxException("The @OnEvent method " + owner.getName() + "." + method.getName() + " " + clause);
    }

    @Override
    public String toString() {
        return owner.getSimpleName() + "." + method.getName();
    }
}
