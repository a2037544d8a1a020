package org.eeoutbox.bench.deployed;

import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import org.eeoutbox.Envelope;
import org.eeoutbox.Inbox;

/** The handler's work without the outbox's calling it. Each method is one transaction. */
@Stateless
public class ByHand {
    private static final Jsonb JSONB = JsonbBuilder.create();

    @Inject
    private Totals totals;

    @Inject
    private Inbox inbox;

    public void alone(Totals.Order order) {
        totals.add(order);
    }

    public void once(Envelope event) {
        inbox.once(
                "by-hand",
                event.id(),
                () -> totals.add(JSONB.fromJson(event.payload().text(), Totals.Order.class)));
    }
}
