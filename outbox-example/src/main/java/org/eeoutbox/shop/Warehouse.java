package org.eeoutbox.shop;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.LinkedHashMap;
import java.util.Map;
import org.eeoutbox.Envelope;
import org.eeoutbox.OnEvent;
import org.eeoutbox.Unprocessable;

/** The consumer's own data. */
@ApplicationScoped
public class Warehouse {
    @PersistenceContext
    private EntityManager entities;

    /** The whole consumer. It runs once for each event, in a transaction that the outbox starts. */
    @OnEvent(consumer = "stock", topic = "payments", type = "PaymentCaptured")
    public void ship(PaymentCaptured payment, Envelope event) {
        int found = entities.createNativeQuery("UPDATE shop_stock SET quantity = quantity - ?1 WHERE product = ?2")
                .setParameter(1, payment.quantity())
                .setParameter(2, payment.product())
                .executeUpdate();
        if (found == 0) {
            throw new Unprocessable("The warehouse has no product \"" + payment.product() + "\"");
        }
        entities.createNativeQuery("INSERT INTO shop_shipment (payment_id, log_position) VALUES (?1, ?2)")
                .setParameter(1, payment.paymentId())
                .setParameter(2, event.position())
                .executeUpdate();
    }

    public Map<String, Object> stock() {
        return pairs("SELECT product, quantity FROM shop_stock ORDER BY product");
    }

    /** The log position of each of the latest events to arrive, by payment id. */
    public Map<String, Object> arrivals() {
        return pairs("SELECT payment_id, log_position FROM shop_shipment ORDER BY id DESC LIMIT 20");
    }

    private Map<String, Object> pairs(String query) {
        var pairs = new LinkedHashMap<String, Object>();
        for (Object row : entities.createNativeQuery(query).getResultList()) {
            Object[] columns = (Object[]) row;
            pairs.put((String) columns[0], columns[1]);
        }
        return pairs;
    }
}
