package org.eeoutbox.app;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Named;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import org.eeoutbox.Converter;
import org.eeoutbox.Envelope;

/** A converter that, in an EAR, is in another module than the outbox. */
@Named("balances")
@ApplicationScoped
public class Balances implements Converter {
    @PersistenceContext
    private EntityManager entities;

    @Override
    public Envelope convert(Envelope event) {
        return event.withHeader("known", entities.find(Account.class, event.key()) != null);
    }
}
