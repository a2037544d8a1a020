package org.eeoutbox.shop;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.lang.System.Logger.Level;
import java.util.Locale;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.eclipse.microprofile.config.Config;

/** A connection to the broker that reads one queue. */
record Subscription(ActiveMQConnectionFactory factory, Connection connection, MessageConsumer consumer) {

    static Subscription open(Config config, String queue) throws JMSException {
        String url = config.getOptionalValue("shop.broker.url", String.class)
                .orElseGet(() -> config.getValue("outbox.broker.url", String.class));
        if (!url.toLowerCase(Locale.ROOT).contains("tcp://")) {
            throw new JMSException("The shop reads only from Artemis");
        }
        var factory = new ActiveMQConnectionFactory(
                url,
                config.getOptionalValue("outbox.broker.user", String.class).orElse(null),
                config.getOptionalValue("outbox.broker.password", String.class).orElse(null));

        factory.setCallTimeout(5000);
        try {
            Connection connection = factory.createConnection();
            Session session = connection.createSession(Session.CLIENT_ACKNOWLEDGE);
            MessageConsumer consumer = session.createConsumer(session.createQueue(queue));
            connection.start();
            return new Subscription(factory, connection, consumer);
        } catch (JMSException | RuntimeException e) {
            factory.close();
            throw e;
        }
    }

    void close() {
        try (factory) {
            connection.close();
        } catch (JMSException e) {
            System.getLogger(Subscription.class.getName()).log(Level.DEBUG, "Closing failed", e);
        }
    }
}
