package org.eeoutbox.internal.ejb.publish;

import jakarta.annotation.PostConstruct;
import jakarta.annotation.Resource;
import jakarta.ejb.ConcurrencyManagement;
import jakarta.ejb.ConcurrencyManagementType;
import jakarta.ejb.DependsOn;
import jakarta.ejb.Local;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import jakarta.json.bind.Jsonb;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.time.Instant;
import java.util.UUID;
import org.eeoutbox.Event;
import org.eeoutbox.OutboxException;
import org.eeoutbox.OutboxService;
import org.eeoutbox.internal.assembly.Pulse;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.ejb.StartFailures;
import org.eeoutbox.internal.intake.ApplicationJsonb;
import org.eeoutbox.internal.intake.CurrentTrace;
import org.eeoutbox.internal.intake.Serializer;
import org.eeoutbox.internal.intake.Transactions;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.rules.RawEvent;
import org.eeoutbox.publish.PendingEvent;
import org.jspecify.annotations.Nullable;

/** The {@link OutboxService}. */
@Singleton(name = "OutboxService")
@Startup
@Local({OutboxService.class, RowWriter.class})
@DependsOn({"OutboxRuntime", "OutboxEventWriter"})
@ConcurrencyManagement(ConcurrencyManagementType.BEAN)
// Not MANDATORY, whose exception does not say what to do.
@TransactionAttribute(TransactionAttributeType.SUPPORTS)
public class Publisher implements OutboxService, RowWriter {
    @Inject
    private Settings settings;

    @Inject
    private Pulse pulse;

    @Inject
    private CurrentTrace trace;

    @Inject
    private Instance<Jsonb> jsonb;

    @Inject
    private EventWriter writer;

    @Resource
    private TransactionSynchronizationRegistry transaction;

    private Serializer serializer;

    @PostConstruct
    void start() {

        try {
            serializer = new Serializer(ApplicationJsonb.of(jsonb), settings.source(), settings.maxPayloadBytes());
        } catch (OutboxException e) {
            throw StartFailures.logged(e);
        }
    }

    // The container marks the transaction for rollback on any exception from these two.

    @Override
    public UUID publish(Event event) {
        Transactions.requireActive(transaction, "publish");
        RawEvent checked = serializer.serialize(event, trace::traceparent);
        add(checked, event.notBefore());
        return checked.id();
    }

    @Override
    public void write(RawEvent event, @Nullable Instant notBefore) {
        new EventRules(settings.maxPayloadBytes()).check(event);
        add(event, notBefore);
    }

    private void add(RawEvent event, @Nullable Instant notBefore) {
        TransactionEvents.of(transaction, this, writer, pulse::wake).add(new PendingEvent(event, notBefore));
    }
}
