package org.eeoutbox.team;

import jakarta.inject.Inject;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import org.eeoutbox.Envelope;
import org.eeoutbox.Inbox;

/** What a team's message-driven beans share: each records what it applies, through the inbox, in its own transaction. */
public abstract class Consumers implements MessageListener {
    @Inject
    private Inbox inbox;

    @PersistenceContext
    private EntityManager entities;

    abstract String name();

    @Override
    public void onMessage(Message message) {
        Envelope event = Envelope.of(message);
        inbox.once(
                name(),
                event.id(),
                () -> entities.createNativeQuery(
                                "INSERT INTO team_seen (consumer, payload, correlation) VALUES (?1, ?2, ?3)")
                        .setParameter(1, name())
                        .setParameter(2, event.payload().text())
                        .setParameter(3, String.valueOf(event.correlationId()))
                        .executeUpdate());
        try {
            if (event.headers().containsKey("failOnce") && !message.getJMSRedelivered()) {
                throw new IllegalStateException("fails after the inbox");
            }
        } catch (JMSException e) {
            throw new IllegalStateException(e);
        }
    }
}
