package org.eeoutbox.relay;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.activemq.artemis.api.core.client.loadbalance.RoundRobinConnectionLoadBalancingPolicy;
import org.apache.activemq.artemis.core.config.ConfigurationUtils;
import org.apache.activemq.artemis.core.settings.impl.AddressFullMessagePolicy;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.eeoutbox.testing.Factories;
import org.eeoutbox.testing.Processes;
import org.eeoutbox.testing.Scratch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways to a broker other than a plain URL. */
class ConnectionsIT extends RelayRig {
    private static final String FACTORY = "broker.url= JNDI: jms/theirs";

    @Test
    void aFactorysBatchThatWasCommittedIsNotDeliveredAgainAndTakesNoNewEventWithIt() {
        node(FACTORY);
        tables.publishRange("t", 1, 50, 3);
        var queue = receive("t");
        queue.expectRange(50);
        tables.awaitCounts(0, 0, 0);
        // As after a crash between the broker's commit and the cursor's.
        tables.update("""
                WITH undone AS (DELETE FROM outbox_passed), more AS (
                     INSERT INTO outbox_pending (topic, event_type, event_key, payload) VALUES ('t', 'T', '0', '51'))
                UPDATE outbox_lane SET cursor_position = 0""");
        queue.expectRange(51);
        tables.assertDrainedWithoutBlame();
    }

    @Test
    void patientAFactorysFullOrMissingQueueAndLostConnectionOnlyStall() throws Exception {
        var missing = new AddressSettings().setAutoCreateQueues(false).setAutoCreateAddresses(false);
        artemis().getAddressSettingsRepository().addMatch("t", missing);
        TestNode node = node(FACTORY);
        tables.publishRange("t", 1, 600, 10);
        tables.awaitStall("t", 2, "no queue with name t|does not exist");

        artemis()
                .getAddressSettingsRepository()
                .addMatch(
                        "t",
                        new AddressSettings()
                                .setAutoCreateQueues(true)
                                .setAutoCreateAddresses(true)
                                .setMaxSizeBytes(100_000)
                                .setAddressFullMessagePolicy(AddressFullMessagePolicy.FAIL));
        tables.awaitStall("t", 1, "full");
        var queue = receive("t");
        queue.expectRange(600);

        node.brokerLink().drop();
        tables.publishRange("t", 601, 610, 10);
        queue.expectRange(610);
        tables.assertDrainedWithoutBlame();
    }

    @Test
    void orderedByKeyAFactoryWithoutLocalTransactionsSendsEachMessageAndNoProbe() {
        serversFactory = Factories::withoutTransactions;
        refusedKeys.add("refused");
        tables.publishRange("t", 1, 50, 3);
        tables.publish("t", "refused", 51);
        node(FACTORY);
        tables.awaitStall("t", 2, "refused by policy");
        refusedKeys.clear();
        receive("t").expectRange(51);
        tables.assertDrainedWithoutBlame();
    }

    @Test
    void patientAnErrorWhileTheClientSetsItselfUpIsGotOver() {
        var failed = new AtomicBoolean();
        ClassLoader ours = Thread.currentThread().getContextClassLoader();
        // The relay's threads inherit it. It fails once, as a server's does whose jar is closed under it.
        Thread.currentThread().setContextClassLoader(new ClassLoader(ours) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                if (name.equals("Policy") && !failed.getAndSet(true)) {
                    throw new NoClassDefFoundError("zip file closed");
                }
                return name.equals("Policy") ? RoundRobinConnectionLoadBalancingPolicy.class : super.findClass(name);
            }
        });
        try {
            node("broker.url=" + brokerUrl() + "?connectionLoadBalancingPolicyClassName=Policy");
        } finally {
            Thread.currentThread().setContextClassLoader(ours);
        }
        tables.publish("t", "k", 1);
        receive("t").expect(1);
        assertThat(failed).isTrue();
    }

    @Test
    void aUrlCanAskForTlsAndAnUntrustedBrokerGetsNothing(@TempDir Path folder) throws Exception {
        // Not under the checkout, whose path may have spaces that a URL cannot.
        Path keys = folder.resolve("keys.p12");
        Processes.run(new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=broker",
                "-ext",
                "SAN=ip:127.0.0.1,dns:localhost",
                "-keystore",
                keys.toString(),
                "-storepass",
                "changeit"));
        String url = "tcp://127.0.0.1:" + Scratch.port() + "?sslEnabled=true";
        startBroker(server -> server.getConfiguration()
                .getAcceptorConfigurations()
                .addAll(ConfigurationUtils.parseAcceptorURI(
                        "tls", url + "&keyStorePassword=changeit&keyStorePath=" + keys)));

        tables.publish("t", "k", 1);
        TestNode untrusting = node("broker.url=" + url, "relay.send-timeout=2s");
        tables.awaitStall("t", 1, ".");
        untrusting.outbox().close();
        assertThat(tables.counts().waiting()).isOne();

        node("broker.url=" + url + "&trustStorePassword=changeit&trustStorePath=" + keys);
        receive("t").expect(1);
    }
}
