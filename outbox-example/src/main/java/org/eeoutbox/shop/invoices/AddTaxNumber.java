package org.eeoutbox.shop.invoices;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Named;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import org.eeoutbox.Converter;
import org.eeoutbox.Envelope;

/** The converter of the topic {@code invoices}; {@code microprofile-config.properties} has the route. */
@Named
@ApplicationScoped
public class AddTaxNumber implements Converter {
    @PersistenceContext
    private EntityManager entities;

    @Override
    public Envelope convert(Envelope event) {
        Customer customer = event.key() == null ? null : entities.find(Customer.class, event.key());
        if (customer == null || customer.getTaxNumber() == null) {
            throw new IllegalStateException("The customer \"" + event.key() + "\" has no tax number");
        }
        return event.withHeader("taxNumber", customer.getTaxNumber());
    }
}
