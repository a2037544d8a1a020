package org.eeoutbox.shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.annotation.PreDestroy;
import jakarta.ejb.Schedule;
import jakarta.ejb.Singleton;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;
import jakarta.inject.Inject;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import jakarta.json.bind.JsonbException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.eclipse.microprofile.config.Config;
import org.eeoutbox.Envelope;
import org.eeoutbox.Inbox;
import org.jspecify.annotations.Nullable;

/**
 * The consuming side. On a server with a JMS resource adapter this would be a message-driven bean; Payara Micro has
 * none, so a timer reads the queue.
 */
@Singleton
// No transaction around the timer, or the acknowledgement would come before the commit. On Payara, NOT_SUPPORTED on
// the class does not reach a timer callback.
@TransactionManagement(TransactionManagementType.BEAN)
public class PaymentsConsumer {
    private static final Logger LOG = System.getLogger(PaymentsConsumer.class.getName());
    private static final Duration TURN = Duration.ofMillis(900);

    @Inject
    private Inbox inbox;

    @Inject
    private Warehouse warehouse;

    @Inject
    private Config config;

    private final Jsonb jsonb = JsonbBuilder.create();
    private @Nullable Subscription subscription;
    private boolean failing;

    private void onMessage(Message message) throws JMSException {
        Envelope event = Envelope.of(message);
        read(event)
                .ifPresent(payment -> inbox.once("stock", event.id(), () -> warehouse.ship(payment, event.position())));
        // After the commit: a crash in between repeats the message, and the inbox skips it.
        message.acknowledge();
    }

    private Optional<PaymentCaptured> read(Envelope event) {
        try {
            var payment = jsonb.fromJson(new String(event.payload().bytes(), UTF_8), PaymentCaptured.class);
            return Optional.ofNullable(payment).filter(read -> read.paymentId() != null && read.product() != null);
        } catch (JsonbException e) {
            LOG.log(Level.WARNING, "Skipping " + event.id() + ", which is not a payment");
            return Optional.empty();
        }
    }

    @Schedule(second = "*", minute = "*", hour = "*", persistent = false)
    void receive() {
        try {
            if (subscription == null) {
                subscription = Subscription.open(config, "payments");
            }
            long end = System.nanoTime() + TURN.toNanos();
            for (long left = TURN.toNanos(); left > 0; left = end - System.nanoTime()) {
                Message message = subscription.consumer().receive(1 + TimeUnit.NANOSECONDS.toMillis(left));
                if (message != null) {
                    onMessage(message);
                }
            }
            failing = false;
        } catch (JMSException | RuntimeException e) {
            // A timer that throws is removed. Closing hands unacknowledged messages back to the broker.
            LOG.log(failing ? Level.DEBUG : Level.WARNING, "Receiving failed, and will be tried again: " + e);
            failing = true;
            close();
        }
    }

    @PreDestroy
    void close() {
        if (subscription != null) {
            subscription.close();
            subscription = null;
        }
    }
}
