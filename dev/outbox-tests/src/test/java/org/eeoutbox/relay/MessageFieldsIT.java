package org.eeoutbox.relay;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.eeoutbox.testing.Factories;
import org.eeoutbox.testing.Receiver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a real broker makes of priorities, expiries and renamed headers. */
class MessageFieldsIT extends RelayRig {
    private void publish(String key, int payload, String headers) {
        tables.update(
                "INSERT INTO outbox_pending (topic, event_type, event_key, payload, headers) VALUES ('t', 'T', ?, ?, ?)",
                key,
                "" + payload,
                headers.replace('\'', '"'));
    }

    @Test
    void neverLostAnEventThatHasExpiredInTheOutboxGoesWhereTheBrokerPutsSuchMessages() {
        artemis()
                .getAddressSettingsRepository()
                .addMatch("t", new AddressSettings().setExpiryAddress(SimpleString.of("expired")));
        var expired = receive("expired");
        publish("a", 1, "{'JMSExpiration': 1700000000000}");
        publish("b", 2, "{}");
        publish("c", 3, "{'JMSPriority': 9}");
        node();
        tables.assertDrainedWithoutBlame();
        receive("t").expect(3, 2);
        expired.expect(1);
    }

    @Test
    void consumersThatSelectByARenamedHeaderEachGetTheirEventsOfOneKey() {
        var first = closeLater(new Receiver(brokerUrl(), "t", "event_version = 1"));
        var second = closeLater(new Receiver(brokerUrl(), "t", "event_version = 2"));
        publish("k", 1, "{'event.version': 1}");
        publish("k", 2, "{'event.version': 2}");
        node();
        first.expect(1);
        second.expect(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void containedAReplyQueueThatTheClientRefusesParksOnlyItsEvent(boolean transacted) throws Exception {
        artemis()
                .getAddressSettingsRepository()
                .addMatch("#", new AddressSettings().setAutoCreateQueues(false).setAutoCreateAddresses(false));
        artemis()
                .createQueue(
                        QueueConfiguration.of("t").setAutoCreateAddress(true).setRoutingType(RoutingType.ANYCAST));
        serversFactory = transacted ? real -> real : Factories::withoutTransactions;
        publish("a", 1, "{'JMSReplyTo': 'typo'}");
        publish("b", 2, "{'JMSReplyTo': 't'}");
        node("broker.url=jndi:jms/factory", "retry.attempts=1");
        tables.awaitCounts(0, 0, 1);
        receive("t").expect(2);
        assertThat(tables.rows("SELECT error FROM outbox_held"))
                .singleElement()
                .asString()
                .contains("reply-to destination queue:typo");
    }
}
