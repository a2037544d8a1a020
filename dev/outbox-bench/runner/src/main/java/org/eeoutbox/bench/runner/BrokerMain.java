package org.eeoutbox.bench.runner;

import java.io.File;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.JournalType;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;
import org.eeoutbox.bench.Env;

/** A persistent Artemis on loopback, the same for all contenders. Arguments: its folder and its port.  */
public final class BrokerMain {
    private BrokerMain() {}

    public static void main(String[] args) throws Exception {

        var config = new ConfigurationImpl();
        config.setBrokerInstance(new File(args[0]));
        config.addAcceptorConfiguration("loopback", "tcp://127.0.0.1:" + args[1] + "?protocols=CORE")
                .setSecurityEnabled(false)
                .setJMXManagementEnabled(false)
                .setPersistenceEnabled(true)
                .setJournalType(JournalType.NIO)
                .setJournalDatasync(true)
                .setJournalSyncTransactional(true)
                .setJournalSyncNonTransactional(true)
                // Near the disk's sync time, which suits the peers' single sends best. The default is 3 ms.
                .setJournalBufferTimeout_NIO(40_000)
                // Made now, and not during a measurement.
                .setJournalMinFiles(30)
                // The largest backlog fits without paging.
                .setGlobalMaxSize(3L << 30)
                .setMaxDiskUsage(-1)
                .addQueueConfiguration(QueueConfiguration.of(Env.QUEUE).setRoutingType(RoutingType.ANYCAST));
        for (int topic = 0; topic < 200; topic++) {
            config.addQueueConfiguration(
                    QueueConfiguration.of(Env.QUEUE + topic).setRoutingType(RoutingType.ANYCAST));
        }
        new EmbeddedActiveMQ().setConfiguration(config).start();
        System.out.println("ready");
        Thread.currentThread().join();
    }
}
