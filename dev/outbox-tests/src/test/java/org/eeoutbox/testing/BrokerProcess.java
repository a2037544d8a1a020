package org.eeoutbox.testing;

import java.nio.file.Path;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.Message;
import org.apache.activemq.artemis.core.server.ServerSession;
import org.apache.activemq.artemis.core.server.plugin.ActiveMQServerMessagePlugin;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.apache.activemq.artemis.core.transaction.Transaction;
import org.eeoutbox.launcher.Broker;

/**
 * Artemis in a process of its own, which keeps its ports and journal when it is killed. It creates no queue whose name
 * starts with {@code strict.}, and refuses a message with the header {@code refuse}.
 */
public final class BrokerProcess implements AutoCloseable {
    public final int port = Scratch.port();
    public final int amqpPort = Scratch.port();
    private final Path folder = Scratch.folder("artemis");
    private Daemon daemon;

    public static void main(String[] args) throws Exception {
        var broker = new Broker(Path.of(args[0]), Integer.parseInt(args[1]));
        broker.server()
                .getConfiguration()
                .addAcceptorConfiguration("amqp", "tcp://127.0.0.1:" + args[2] + "?protocols=AMQP")
                .addAddressSetting(
                        "strict.#",
                        new AddressSettings().setAutoCreateAddresses(false).setAutoCreateQueues(false));
        broker.server().registerBrokerPlugin(new ActiveMQServerMessagePlugin() {
            @Override
            public void beforeSend(
                    ServerSession session, Transaction tx, Message message, boolean direct, boolean noAutoCreate)
                    throws ActiveMQException {
                if (message.containsProperty("refuse")) {
                    throw new ActiveMQException("refused by policy");
                }
            }
        });
        broker.start();
        System.out.println("broker ready");
        Thread.currentThread().join();
    }

    public String url() {
        return "tcp://127.0.0.1:" + port;
    }

    public void start() {
        daemon = Daemon.java(
                        folder.resolve("broker.log"), BrokerProcess.class, folder.toString(), "" + port, "" + amqpPort)
                .await("broker ready");
    }

    public void kill() {
        daemon.kill();
    }

    @Override
    public void close() {
        kill();
    }
}
