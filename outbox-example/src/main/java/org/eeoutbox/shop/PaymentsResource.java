package org.eeoutbox.shop;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import jakarta.json.bind.JsonbException;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

@Path("payments")
@RequestScoped
@Produces(MediaType.APPLICATION_JSON)
public class PaymentsResource {
    private static final int MAX_QUANTITY = 100;
    private static final Jsonb JSONB = JsonbBuilder.create();

    @Inject
    private Checkout checkout;

    @Inject
    private Warehouse warehouse;

    @PersistenceContext
    private EntityManager entities;

    /** A plain class, so that JSON-B leaves the defaults where a field is missing. */
    public static class Order {
        public String product = "tea";
        public int quantity = 1;
        public boolean decline;
        public boolean misspell;
    }

    @POST
    @Consumes(MediaType.APPLICATION_JSON)
    public Response capture(String body) {
        Order order;
        try {
            order = JSONB.fromJson(body, Order.class);
        } catch (JsonbException e) {
            order = null;
        }
        Set<String> products = warehouse.stock().keySet();
        String product =
                order == null ? "" : String.valueOf(order.product).strip().toLowerCase(Locale.ROOT);
        if (order == null || !products.contains(product) || order.quantity < 1 || order.quantity > MAX_QUANTITY) {
            return refuse(
                    Response.Status.BAD_REQUEST,
                    "Send JSON with a product out of " + products + " and a quantity from 1 to " + MAX_QUANTITY);
        }
        try {
            String id = checkout.capture(product, order.quantity, order.decline, order.misspell);
            return Response.status(Response.Status.CREATED)
                    .entity(Map.of("paymentId", id))
                    .build();
        } catch (Checkout.Declined e) {
            return refuse(Response.Status.PAYMENT_REQUIRED, String.valueOf(e.getMessage()));
        }
    }

    @GET
    public Map<String, Object> overview() {
        List<Payment> payments = entities.createQuery(
                        "SELECT p FROM Payment p ORDER BY p.capturedMillis DESC", Payment.class)
                .setMaxResults(20)
                .getResultList();
        return Map.of("captured", payments, "arrived", warehouse.arrivals(), "stock", warehouse.stock());
    }

    private static Response refuse(Response.Status status, String reason) {
        return Response.status(status).entity(Map.of("error", reason)).build();
    }
}
