package org.eeoutbox.shop;

import jakarta.ejb.ApplicationException;
import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import org.eeoutbox.Event;
import org.eeoutbox.OutboxService;

/** The publishing side. */
@Stateless
public class Checkout {
    @PersistenceContext
    private EntityManager entities;

    @Inject
    private OutboxService outbox;

    /** The payment and its event commit together, or neither does. Returns the payment's id. */
    public String capture(String product, int quantity, boolean decline, boolean misspell) {
        var payment = new Payment(product, quantity);
        entities.persist(payment);
        outbox.publish(Event.of("payments", "PaymentCaptured")
                .key(payment.getId())
                .payload(new PaymentCaptured(payment.getId(), misspell ? product + "x" : product, quantity)));
        if (decline) {
            throw new Declined();
        }
        return payment.getId();
    }

    @ApplicationException(rollback = true)
    public static class Declined extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Declined() {
            super("The card was declined after the event was published, so both were rolled back");
        }
    }
}
