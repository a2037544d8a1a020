package org.eeoutbox.app;

import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.TransactionSynchronizationRegistry;
import org.eeoutbox.Envelope;
import org.eeoutbox.Event;
import org.eeoutbox.OnEvent;
import org.eeoutbox.OutboxService;

/** A consumer that is a CDI bean. It writes each posting through the application's unit, and then does what that says. */
@ApplicationScoped
public class Ledger {
    @PersistenceContext
    private EntityManager entities;

    @Resource
    private TransactionSynchronizationRegistry transaction;

    @Inject
    private OutboxService outbox;

    @Inject
    private Calls calls;

    public record Posting(int number, String then) {}

    @RequestScoped
    public static class Calls {
        private int count;

        public int next() {
            return ++count;
        }
    }

    public static class Refused extends Exception {}

    static void write(EntityManager entities, String consumer, String key, Object payload) {
        entities.createNativeQuery("INSERT INTO test_effect (consumer, event_key, payload) VALUES (?1, ?2, ?3)")
                .setParameter(1, consumer)
                .setParameter(2, key)
                .setParameter(3, payload.toString())
                .executeUpdate();
    }

    @OnEvent(consumer = "ledger", topic = "ledger", type = "Test")
    public void post(Posting posting, Envelope event) throws Refused, InterruptedException {
        if (calls.next() > 1) {
            throw new IllegalStateException("Two events share a request scope");
        }
        write(entities, "ledger", event.key(), posting.number());
        switch (String.valueOf(posting.then())) {
            case "refuse" -> throw new Refused();
            case "error" -> throw new LinkageError("thrown by the handler");
            case "doom" -> transaction.setRollbackOnly();
            case "fail-at-commit" -> entities.persist(new Account("x".repeat(21)));
            case "publish" ->
                outbox.publish(Event.of("ledger", "Counted").key(event.key()).payload(posting.number() + 1));
            default -> {}
        }
    }

    @OnEvent(consumer = "ledger", topic = "ledger", type = "Counted")
    public void count(Envelope event, String number) {
        write(entities, "ledger", event.key(), number);
    }
}
