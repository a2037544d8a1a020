package org.eeoutbox.internal.ejb.publish;

import jakarta.annotation.PostConstruct;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import jakarta.json.bind.Jsonb;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.time.Instant;
import java.util.UUID;
import org.eeoutbox.Event;
import org.eeoutbox.OutboxService;
import org.eeoutbox.internal.assembly.Scheduler;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.intake.ApplicationJsonb;
import org.eeoutbox.internal.intake.CurrentTrace;
import org.eeoutbox.internal.intake.Serializer;
import org.eeoutbox.internal.intake.Transactions;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.rules.RawEvent;
import org.eeoutbox.publish.PendingEvent;
import org.jspecify.annotations.Nullable;

/** The {@link OutboxService}. Not an EJB, whose call would cost more than checking the event. */
@ApplicationScoped
public class Publisher implements OutboxService, RowWriter {
    @Inject
    private Settings settings;

    @Inject
    private Scheduler scheduler;

    @Inject
    private CurrentTrace trace;

    @Inject
    private Instance<Jsonb> jsonb;

    @Inject
    private EventWriter writer;

    @Resource
    private TransactionSynchronizationRegistry transaction;

    private Serializer serializer;
    private EventWriter directWriter;

    @PostConstruct
    void start() {
        serializer = new Serializer(ApplicationJsonb.of(jsonb), settings.source(), settings.maxPayloadBytes());
        directWriter = writer.reference();
    }

    /** Any call has CDI make the bean. */
    public void make() {}

    @Override
    public UUID publish(Event event) {
        Transactions.requireActive(transaction, "publish");
        return Transactions.orRollBack(
                transaction,
                () -> trace.publish(event, traced -> {
                    RawEvent checked = serializer.serialize(traced);
                    add(checked, event.notBefore());
                    return checked.id();
                }));
    }

    @Override
    public boolean cancel(UUID id) {
        Transactions.requireActive(transaction, "cancel");
        return Transactions.orRollBack(transaction, () -> {
            boolean unwritten = events().cancel(EventRules.checkId(id));
            // An earlier try of the same request may have stored it too.
            return directWriter.cancel(id) || unwritten;
        });
    }

    // The client marks the transaction for rollback on any exception.
    @Override
    public void write(RawEvent event, @Nullable Instant notBefore) {
        new EventRules(settings.maxPayloadBytes()).check(event);
        add(event, notBefore);
    }

    private void add(RawEvent event, @Nullable Instant notBefore) {
        events().add(new PendingEvent(event, notBefore));
    }

    private TransactionEvents events() {
        return TransactionEvents.of(transaction, this, directWriter, scheduler::wake);
    }
}
