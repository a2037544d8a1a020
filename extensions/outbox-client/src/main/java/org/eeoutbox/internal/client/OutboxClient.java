package org.eeoutbox.internal.client;

import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import jakarta.json.bind.Jsonb;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.eeoutbox.Event;
import org.eeoutbox.Inbox;
import org.eeoutbox.OutboxException;
import org.eeoutbox.OutboxService;
import org.eeoutbox.internal.intake.ApplicationJsonb;
import org.eeoutbox.internal.intake.CurrentTrace;
import org.eeoutbox.internal.intake.GatewayCall;
import org.eeoutbox.internal.intake.Serializer;
import org.eeoutbox.internal.intake.Servers;
import org.eeoutbox.internal.intake.Transactions;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.rules.RawEvent;

/** Serialises here, with the application's classes, and hands the rest to the EAR in the caller's transaction. */
@ApplicationScoped
public class OutboxClient implements OutboxService, Inbox {
    /** In the EAR, and in the WAR for Payara Micro. */
    private static final List<String> PLACES = List.of("java:global/outbox/outbox-ejb/", "java:global/outbox/");

    @Inject
    private Instance<Jsonb> jsonb;

    @Inject
    private CurrentTrace trace;

    private TransactionSynchronizationRegistry transaction;
    private Serializer serializer;

    @PostConstruct
    void start() {
        transaction = (TransactionSynchronizationRegistry)
                lookUp("java:comp/TransactionSynchronizationRegistry").orElseThrow();
        String source = Serializer.sourceOf((String) lookUp("java:app/AppName").orElseThrow());
        // The EAR applies its own limit on size.
        serializer = new Serializer(ApplicationJsonb.of(jsonb), source, Integer.MAX_VALUE);
    }

    @Override
    public UUID publish(Event event) {
        Transactions.requireActive(transaction, "publish");
        return Transactions.orRollBack(
                transaction,
                () -> trace.publish(event, traced -> {
                    RawEvent checked = serializer.serialize(traced);
                    call(GatewayCall.publish(checked, event.notBefore()));
                    return checked.id();
                }));
    }

    @Override
    public boolean cancel(UUID id) {
        Transactions.requireActive(transaction, "cancel");
        return Transactions.orRollBack(transaction, () -> call(Map.of(GatewayCall.CANCEL, EventRules.checkId(id))));
    }

    @Override
    public boolean once(String consumer, String eventId, Runnable effect) {
        Transactions.requireActive(transaction, "The client's inbox");
        return Transactions.applyOnce(
                transaction,
                () -> {
                    EventRules.checkInboxKey(consumer, eventId);
                    return call(Map.of(GatewayCall.CONSUMER, consumer, GatewayCall.EVENT_ID, eventId));
                },
                effect);
    }

    // Looked up each time, since a reference does not outlive a redeployment of the EAR.
    @SuppressWarnings("unchecked")
    private static boolean call(Map<String, ?> call) {
        String bean = Servers.isLiberty() ? "OutboxDirectGateway" : "OutboxGateway";
        Object found = PLACES.stream()
                .flatMap(place -> lookUp(place + bean).stream())
                .findFirst()
                .orElseThrow(() -> new OutboxException(
                        "EE Outbox is not running in this server; deploy outbox.ear under the name outbox"));
        var gateway = (ToIntFunction<Object>) (found instanceof Supplier<?> direct ? direct.get() : found);
        try {
            return gateway.applyAsInt(call) == 1;
        } catch (RuntimeException e) {
            // The EAR's class of that name is not the one that the application can catch.
            throw e.getClass().getName().equals(OutboxException.class.getName())
                    ? new OutboxException(String.valueOf(e.getMessage()), e)
                    : e;
        }
    }

    @SuppressWarnings("BanJNDI") // The names are constants.
    private static Optional<Object> lookUp(String name) {
        try {
            return Optional.of(InitialContext.doLookup(name));
        } catch (NamingException e) {
            return Optional.empty();
        }
    }
}
