package org.eeoutbox.launcher;

import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.apache.activemq.artemis.core.config.FileDeploymentManager;
import org.apache.activemq.artemis.core.config.impl.FileConfiguration;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.server.ActiveMQServers;
import org.apache.activemq.artemis.core.server.Queue;
import org.apache.activemq.artemis.spi.core.remoting.Acceptor;

/** A persistent Artemis on loopback, set up by {@code artemis/broker.xml}. */
public final class Broker {
    private static final String ACCEPTOR = "loopback";

    private final ActiveMQServer server;

    /** Port 0 takes any free one. */
    public Broker(Path folder, int port) throws Exception {
        var config = new FileConfiguration();
        new FileDeploymentManager("artemis/broker.xml").addDeployable(config).readConfiguration();
        config.setBrokerInstance(folder.toFile());
        config.addAcceptorConfiguration(ACCEPTOR, "tcp://127.0.0.1:" + port + "?protocols=CORE");
        server = ActiveMQServers.newActiveMQServer(config);
    }

    public ActiveMQServer server() {
        return server;
    }

    /** Returns the broker's URL. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task ends with the broker's pool.
    public String start() throws Exception {
        server.start();
        Acceptor acceptor = server.isActive() ? server.getRemotingService().getAcceptor(ACCEPTOR) : null;
        if (acceptor == null || !acceptor.isStarted()) {
            throw new StartFailure("the broker did not start. See broker.log in the data folder.");
        }
        server.getScheduledPool().scheduleWithFixedDelay(this::resumeRebalancedQueues, 100, 100, TimeUnit.MILLISECONDS);
        return "tcp://127.0.0.1:" + acceptor.getActualPort();
    }

    /**
     * A queue pauses when a consumer joins, until what is in flight is acknowledged. Artemis notices that this has
     * happened only when it next tries to deliver, which without a new message may be never.
     */
    private void resumeRebalancedQueues() {
        server.getPostOffice().getAllBindings().forEach(binding -> {
            if (binding.getBindable() instanceof Queue queue
                    && !queue.isDispatching()
                    && queue.getConsumerCount() > 0) {
                queue.deliverAsync();
            }
        });
    }

    public void stop() throws Exception {
        server.stop();
    }
}
