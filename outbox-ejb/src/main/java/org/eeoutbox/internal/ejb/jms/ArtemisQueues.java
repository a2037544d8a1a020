package org.eeoutbox.internal.ejb.jms;

import static java.util.Objects.requireNonNullElse;

import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.transport.WillNotKeep;
import org.jspecify.annotations.Nullable;

/** What Artemis tells any client of its queues, through the bundled client or a server's. */
final class ArtemisQueues {
    static final String PACKAGE = "org.apache.activemq.artemis.";

    private static final int MAX_KEEPERS = 1000;
    private static final long NODE_ID_MILLIS = 200;

    private final Reflection reflection = new Reflection();
    private final Object core;
    /** For each address, the queue that was last found to keep its messages. */
    private final Map<String, String> keepers = new HashMap<>();

    /** The flaw is null for a queue that keeps what it is given. */
    record Facts(boolean anycast, @Nullable String flaw, long messages, int consumers) {}

    ArtemisQueues(Session session) throws JMSException {
        boolean pooled = session.getClass().getName().startsWith(PACKAGE + "ra.");
        core = reflection.call(pooled ? reflection.call(session, "getSessionInternal") : session, "getCoreSession");
    }

    static boolean isArtemis(Object object) {
        return object.getClass().getName().startsWith(PACKAGE);
    }

    /** An object of the client's own class loader. */
    Object client() {
        return core;
    }

    String address(Destination destination) throws JMSException {
        return reflection.call(destination, "getAddress").toString();
    }

    boolean isKnown(String address) {
        return keepers.containsKey(address);
    }

    /** Whether the queue that kept this address's messages still does. It takes one round trip. */
    boolean isStillKept(String address) throws JMSException {
        String keeper = keepers.get(address);
        boolean kept = keeper != null
                && (keeper.isEmpty()
                        || query(keeper).filter(queue -> queue.flaw() == null).isPresent());
        if (!kept) {
            keepers.remove(address);
        }
        return kept;
    }

    /** Throws unless a queue or a subscription keeps what is sent to the address. */
    void requireKept(String address, boolean toQueue) throws JMSException {
        if (keepers.size() >= MAX_KEEPERS) {
            keepers.clear();
        }
        String flaw = null;
        for (String name : address.contains("::") ? List.of(address) : queuesOf(address)) {
            Optional<Facts> queue = query(name);
            if (queue.isEmpty() && !address.contains("::")) {
                // It is on another broker of the cluster, which cannot be asked.
                keepers.put(address, "");
                return;
            }
            if (queue.isPresent() && (queue.get().anycast() == toQueue || name.contains("::"))) {
                if (queue.get().flaw() == null) {
                    keepers.put(address, name);
                    return;
                }
                flaw = (toQueue ? "the queue " : "the subscription ") + Text.quote(name) + " "
                        + queue.get().flaw();
            }
        }
        throw new WillNotKeep(requireNonNullElse(
                flaw, "the address " + Text.quote(address) + (toQueue ? " has no queue" : " has no subscription")));
    }

    boolean exists(String address) throws JMSException {
        return is(reflection.call(core, "addressQuery", simple(address)), "isExists");
    }

    private List<String> queuesOf(String address) throws JMSException {
        Object found = reflection.call(core, "addressQuery", simple(address));
        return ((List<?>) reflection.call(found, "getQueueNames"))
                .stream().map(Object::toString).toList();
    }

    Optional<Facts> query(String name) throws JMSException {
        Object queue = reflection.call(core, "queueQuery", simple(name));
        if (!is(queue, "isExists")) {
            return Optional.empty();
        }
        boolean anycast = text(queue, "getRoutingType").equals("ANYCAST");
        return Optional.of(new Facts(anycast, flaw(queue, anycast), number(queue, "getMessageCount"), (int)
                number(queue, "getConsumerCount")));
    }

    private @Nullable String flaw(Object queue, boolean anycast) throws JMSException {
        if (Boolean.FALSE.equals(reflection.ask(queue, "isEnabled"))) {
            return "is disabled";
        }
        if (!is(queue, "isDurable")) {
            return "is not durable";
        }
        if (is(queue, "isPurgeOnNoConsumers")) {
            return "is purged whenever it has no consumer";
        }
        if (number(queue, "getRingSize") > 0) {
            return "is a ring, which drops its oldest messages";
        }
        // No event has the default key.
        if (!Set.of("", "_AMQ_LVQ_NAME").contains(text(queue, "getLastValueKey"))) {
            return "keeps only the last message of each value";
        }
        if (is(queue, "isAutoDelete") && number(queue, "getAutoDeleteMessageCount") != 0) {
            return "is deleted with its messages once it has no consumer";
        }
        // A subscriber's filter is its own choice of events.
        return anycast && !text(queue, "getFilterString").isEmpty()
                ? "has a filter, and drops what does not match"
                : null;
    }

    /** Empty if the broker goes by another address than it was reached at, and is one of several. */
    Optional<String> nodeId() throws JMSException {
        // The broker names itself apart from its answers, and a moment later.
        for (int waited = 0; text(core, "getNodeId").isEmpty() && waited < NODE_ID_MILLIS; waited += 5) {
            LockSupport.parkNanos(5_000_000);
        }
        String id = text(core, "getNodeId");
        List<?> members = members();
        return Optional.of(id.isEmpty() && members.size() == 1 ? text(members.get(0), "getNodeId") : id)
                .filter(found -> !found.isEmpty());
    }

    /** By their addresses, since the client also remembers a broker that another has replaced. */
    int brokers() throws JMSException {
        var addresses = new HashSet<List<String>>();
        for (Object member : members()) {
            Object connector = reflection.ask(reflection.call(member, "getConnector"), "getA");
            if (connector != null) {
                Map<?, ?> parameters = (Map<?, ?>) reflection.call(connector, "getParams");
                addresses.add(List.of(String.valueOf(parameters.get("host")), String.valueOf(parameters.get("port"))));
            }
        }
        return Math.max(1, addresses.size());
    }

    private List<?> members() throws JMSException {
        Object locator = reflection.call(reflection.call(core, "getSessionFactory"), "getServerLocator");
        return List.copyOf((Collection<?>) reflection.call(reflection.call(locator, "getTopology"), "getMembers"));
    }

    private Object simple(String text) throws JMSException {
        return Reflection.make(core, PACKAGE + "api.core.SimpleString", text);
    }

    private boolean is(Object target, String question) throws JMSException {
        return Boolean.TRUE.equals(reflection.ask(target, question));
    }

    private long number(Object target, String question) throws JMSException {
        return reflection.ask(target, question) instanceof Number number ? number.longValue() : 0;
    }

    private String text(Object target, String question) throws JMSException {
        return Objects.toString(reflection.ask(target, question), "");
    }
}
