package org.eeoutbox.transports;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.Broker;
import org.apache.activemq.broker.BrokerFilter;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.ConnectionContext;
import org.apache.activemq.broker.ProducerBrokerExchange;
import org.apache.activemq.broker.region.Destination;
import org.apache.activemq.broker.region.policy.PolicyEntry;
import org.apache.activemq.broker.region.policy.PolicyMap;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.Message;
import org.eeoutbox.Envelope;
import org.eeoutbox.testing.Daemon;
import org.eeoutbox.testing.Proxy;
import org.eeoutbox.testing.Scratch;

/** ActiveMQ Classic with KahaDB. Only the user {@code admin} may create queues, and those named {@code small.*} fill up. */
public final class ClassicBroker implements TestBroker {
    private final int port = Scratch.port();
    private final Path folder = Scratch.folder("classic");
    private final Proxy link = new Proxy(port);
    private Daemon daemon;

    public static void main(String[] args) throws Exception {
        var broker = new BrokerService();
        broker.setDataDirectory(args[0]);
        broker.setUseJmx(false);
        broker.setAdvisorySupport(false);
        broker.getSystemUsage().setSendFailIfNoSpace(true);
        var small = new PolicyEntry();
        small.setMemoryLimit(50_000);
        small.setCursorMemoryHighWaterMark(1000);
        var policies = new PolicyMap();
        policies.put(new ActiveMQQueue("small.>"), small);
        broker.setDestinationPolicy(policies);
        broker.setPlugins(new BrokerPlugin[] {Rules::new});
        broker.addConnector("tcp://127.0.0.1:" + args[1]);
        broker.start();
        System.out.println("broker ready");
        Thread.currentThread().join();
    }

    private static final class Rules extends BrokerFilter {
        Rules(Broker next) {
            super(next);
        }

        @Override
        public Destination addDestination(ConnectionContext context, ActiveMQDestination name, boolean temporary)
                throws Exception {
            if (context.getConnectionId() != null
                    && !"admin".equals(context.getUserName())
                    && !getDestinationMap().containsKey(name)) {
                throw new SecurityException("Not allowed to create " + name);
            }
            return super.addDestination(context, name, temporary);
        }

        @Override
        public void send(ProducerBrokerExchange producer, Message message) throws Exception {
            if (message.getProperty("refuse") != null) {
                throw new IllegalArgumentException("refused by policy");
            }
            super.send(producer, message);
        }
    }

    @Override
    public void start() {
        daemon = Daemon.java(folder.resolve("broker.log"), ClassicBroker.class, folder.toString(), "" + port)
                .await("broker ready");
    }

    @Override
    public void kill() {
        daemon.kill();
    }

    @Override
    public Proxy link() {
        return link;
    }

    @Override
    public Map<String, String> settings() {
        return Map.of("url", "jndi:jms/classic");
    }

    @Override
    public ConnectionFactory factory() {
        return new ActiveMQConnectionFactory(link.brokerUrl());
    }

    private ConnectionFactory admin() {
        return new ActiveMQConnectionFactory("admin", "", "tcp://127.0.0.1:" + port);
    }

    @Override
    public void create(String queue) throws JMSException {
        try (Connection connection = admin().createConnection()) {
            Session session = connection.createSession();
            session.createProducer(session.createQueue(queue));
        }
        // KahaDB remembers a queue from its first message on.
        read(queue);
    }

    @Override
    public List<Envelope> read(String queue) throws JMSException {
        return Queues.read(admin(), queue, Envelope::of);
    }

    /** Takes what comes, until it is closed. */
    Connection drain(String queue, List<Envelope> into) throws JMSException {
        Connection connection = admin().createConnection();
        Session session = connection.createSession();
        session.createConsumer(session.createQueue(queue))
                .setMessageListener(message -> into.add(Envelope.of(message)));
        connection.start();
        return connection;
    }
}
