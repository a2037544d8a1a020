package org.eeoutbox.transports;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;

/** Empties a queue by JMS. */
final class Queues {
    private Queues() {}

    interface Reader<T> {
        T read(Message message) throws JMSException;
    }

    static <T> List<T> read(ConnectionFactory factory, String name, Reader<T> reader) throws JMSException {
        try (Connection connection = factory.createConnection()) {
            Session session = connection.createSession(Session.DUPS_OK_ACKNOWLEDGE);
            Queue queue = session.createQueue(name);
            Message end = session.createMessage();
            end.setJMSType("end");
            session.createProducer(queue).send(end);
            MessageConsumer consumer = session.createConsumer(queue);
            connection.start();
            var all = new ArrayList<T>();
            for (Message message; !"end".equals((message = consumer.receive(60_000)).getJMSType()); ) {
                assertThat(message.getStringProperty("traceparent"))
                        .isEqualTo(message.getStringProperty("cloudEvents_traceparent"));
                all.add(reader.read(message));
            }
            return all;
        }
    }

    interface Maker {
        Message make(Session session) throws JMSException;
    }

    static void send(ConnectionFactory factory, String name, Maker maker) throws JMSException {
        try (Connection connection = factory.createConnection()) {
            Session session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
            session.createProducer(session.createQueue(name)).send(maker.make(session));
        }
    }
}
