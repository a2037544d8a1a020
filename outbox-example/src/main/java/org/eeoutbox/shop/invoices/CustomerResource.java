package org.eeoutbox.shop.invoices;

import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import jakarta.persistence.PersistenceContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.Map;
import org.eeoutbox.Event;
import org.eeoutbox.OutboxService;
import org.jspecify.annotations.Nullable;

@Path("customers/acme")
@Stateless
@Produces(MediaType.TEXT_PLAIN)
public class CustomerResource {
    @PersistenceContext
    private EntityManager entities;

    @Inject
    private OutboxService outbox;

    @POST
    @Path("invoices")
    public int invoice() {
        Customer acme = acme();
        int number = acme.nextInvoice();
        outbox.publish(Event.of("invoices", "InvoiceIssued")
                .key(acme.getName())
                .payload(Map.of("number", number, "cents", 4200)));
        return number;
    }

    @GET
    @Path("tax-number")
    public @Nullable String taxNumber() {
        return acme().getTaxNumber();
    }

    @PUT
    @Path("tax-number")
    public void giveTaxNumber() {
        acme().setTaxNumber("EXAMPLE-1");
    }

    @DELETE
    @Path("tax-number")
    public void removeTaxNumber() {
        acme().setTaxNumber(null);
    }

    private Customer acme() {
        return entities.find(Customer.class, "acme", LockModeType.PESSIMISTIC_WRITE);
    }
}
