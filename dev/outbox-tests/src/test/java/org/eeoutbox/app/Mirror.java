package org.eeoutbox.app;

import jakarta.enterprise.context.Dependent;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import org.eeoutbox.Envelope;
import org.eeoutbox.OnEvent;

/** A consumer that, in an EAR, is in a web module with a persistence unit of its own. */
@Dependent
public class Mirror {
    @PersistenceContext
    private EntityManager entities;

    public record Image(int number) {}

    @OnEvent(consumer = "mirror", topic = "mirror")
    public void copy(Image image, Envelope event) {
        entities.createNativeQuery("INSERT INTO test_effect (consumer, event_key, payload) VALUES ('mirror', ?1, ?2)")
                .setParameter(1, event.key())
                .setParameter(2, "" + image.number())
                .executeUpdate();
    }
}
