package org.eeoutbox.internal.ejb.jms;

import static java.util.Objects.requireNonNullElse;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.eeoutbox.Envelope;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.wire.JmsProperties;
import org.eeoutbox.internal.wire.Wire;
import org.eeoutbox.spi.Attributes;
import org.eeoutbox.spi.Target;
import org.jspecify.annotations.Nullable;

/**
 * Names each message's group.
 *
 * <p>A group stays with one consumer, so a message that this consumer's selector refuses is never delivered. Messages
 * therefore share a group only if the same selectors take them, which Artemis's own code decides.
 */
final class Groups {
    private final Reflection reflection = new Reflection();
    private final @Nullable Object client;
    private final Map<String, Optional<Object>> parsed = new HashMap<>();

    /** The client is any object of Artemis's, or null for another broker. */
    Groups(@Nullable Object client) {
        this.client = client;
    }

    @Nullable
    String of(Envelope event, Target target) {
        String key = event.key();
        if (key == null || target.groupBy().isEmpty()) {
            return null;
        }
        if (target.groupBy().size() == 1) {
            return client == null || target.selectors().isEmpty()
                    ? Target.groupOf(key)
                    : Target.groupOf(key) + refusedBy(client, target.selectors(), event);
        }
        // Spelt out, since values that shared a hash would share a consumer.
        return target.groupBy().stream()
                .map(part -> String.valueOf(
                        switch (part) {
                            case "key" -> Target.groupOf(key);
                            case "type" -> event.type();
                            case "tenant" -> event.tenant();
                            default -> event.headers().get(part);
                        }))
                .collect(Collectors.joining("/"));
    }

    /** Empty for a message that all of them take, so that consumers who share one selector see no change. */
    private String refusedBy(Object client, List<String> selectors, Envelope event) {
        try {
            Object message = filterable(client, event);
            var refusing = new StringBuilder();
            for (int slot = 0; slot < selectors.size(); slot++) {
                Optional<Object> selector = parsed.computeIfAbsent(selectors.get(slot), text -> parse(client, text));
                if (selector.isPresent() && !matches(selector.get(), message)) {
                    refusing.append("/not").append(slot);
                }
            }
            return refusing.toString();
        } catch (JMSException e) {
            throw new OutboxException("Artemis's client cannot evaluate selectors", e);
        }
    }

    // The broker too takes a selector that fails for one that refuses.
    private boolean matches(Object selector, Object message) {
        try {
            return (Boolean) reflection.call(selector, "matches", message);
        } catch (JMSException e) {
            return false;
        }
    }

    /** Empty for a syntax that the broker knows and this client does not. Its queue then shows as not draining. */
    private Optional<Object> parse(Object client, String selector) {
        try {
            Class<?> parser = Reflection.type(client, ArtemisQueues.PACKAGE + "selector.impl.SelectorParser");
            return Optional.of(reflection.call(parser, "parse", selector));
        } catch (JMSException e) {
            return Optional.empty();
        }
    }

    private static Object filterable(Object client, Envelope event) throws JMSException {
        Map<String, Object> properties = JmsProperties.of(Attributes.asProperties(event));
        properties.put(Wire.CORRELATION_ID, event.correlationId());
        properties.put(Wire.PRIORITY, requireNonNullElse(event.priority(), Message.DEFAULT_PRIORITY));
        properties.put(Wire.JMS_TYPE, event.type());
        Class<?> type = Reflection.type(client, ArtemisQueues.PACKAGE + "selector.filter.Filterable");
        return Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (self, method, arguments) ->
                        method.getName().equals("getProperty") ? properties.get(arguments[0].toString()) : null);
    }
}
