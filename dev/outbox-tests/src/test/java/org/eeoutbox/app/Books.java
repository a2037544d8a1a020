package org.eeoutbox.app;

import jakarta.ejb.Stateless;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.List;
import org.eeoutbox.Envelope;
import org.eeoutbox.OnEvent;
import org.eeoutbox.Unprocessable;

/** A consumer that is an EJB with an interface. */
@Stateless
public class Books implements BookKeeping {
    @PersistenceContext
    private EntityManager entities;

    @Override
    @OnEvent(consumer = "books", topic = "books")
    public void keep(List<Integer> numbers, Envelope event) {
        numbers.forEach(number -> Ledger.write(entities, "books", event.key(), number));
        if (numbers.contains(0)) {
            throw new Unprocessable("Nothing to keep");
        }
    }
}
