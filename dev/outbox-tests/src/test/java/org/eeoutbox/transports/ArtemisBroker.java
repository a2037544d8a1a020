package org.eeoutbox.transports;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import java.util.List;
import java.util.Map;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ActiveMQClient;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.eeoutbox.Envelope;
import org.eeoutbox.testing.BrokerProcess;
import org.eeoutbox.testing.Proxy;

/** Artemis, through its own protocol or through AMQP 1.0. */
final class ArtemisBroker implements TestBroker {
    private final BrokerProcess process = new BrokerProcess();
    private final boolean amqp;
    private final Proxy link;

    ArtemisBroker(boolean amqp) {
        this.amqp = amqp;
        link = new Proxy(amqp ? process.amqpPort : process.port);
    }

    @Override
    public void start() {
        process.start();
    }

    @Override
    public void kill() {
        process.kill();
    }

    @Override
    public Proxy link() {
        return link;
    }

    @Override
    public Map<String, String> settings() {
        return Map.of("url", (amqp ? "amqp10" : "tcp") + "://127.0.0.1:" + link.port());
    }

    @Override
    public void create(String queue) throws Exception {
        try (var locator = ActiveMQClient.createServerLocator(process.url());
                var session = locator.createSessionFactory().createSession()) {
            session.createAddress(SimpleString.of(queue), RoutingType.ANYCAST, false);
            // Over AMQP a receiver cannot see a frozen one, and so needs groups that stay with their consumer.
            session.createQueue(QueueConfiguration.of(queue)
                    .setRoutingType(RoutingType.ANYCAST)
                    .setGroupRebalance(!amqp));
        }
    }

    @Override
    public List<Envelope> read(String queue) throws JMSException {
        return read(queue, Envelope::of);
    }

    <T> List<T> read(String name, Queues.Reader<T> reader) throws JMSException {
        return Queues.read(senders(), name, reader);
    }

    @Override
    public ConnectionFactory senders() {
        return amqp
                ? new JmsConnectionFactory("amqp://127.0.0.1:" + process.amqpPort + "?jms.validatePropertyNames=false")
                : new ActiveMQConnectionFactory(process.url());
    }
}
