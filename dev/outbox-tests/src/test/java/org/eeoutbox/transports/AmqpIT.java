package org.eeoutbox.transports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import jakarta.jms.JMSException;
import java.util.List;
import org.apache.qpid.jms.message.JmsMessage;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.spi.Target;
import org.eeoutbox.status.LogRange;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class AmqpIT extends TransportContract<ArtemisBroker> {
    @Override
    ArtemisBroker newBroker() {
        return new ArtemisBroker(true);
    }

    private List<List<Object>> idsAndSessions() throws JMSException {
        return broker.read(
                topic,
                message -> List.of(
                        ((JmsMessage) message).getFacade().getProviderMessageIdObject(),
                        message.getStringProperty("JMSXGroupID")));
    }

    @Test
    void theMessageIdFitsServiceBusAKeyHasOneGroupAndAResendHasAnIdOfItsOwn() throws Exception {
        tables.publish(topic, "order-1", 1);
        tables.publish(topic, null, 2);
        tables.publish(topic, "k".repeat(129), 3, 4);
        node();
        tables.assertDrainedWithoutBlame();
        List<List<Object>> live = idsAndSessions();
        String second = tables.idOf("2").toString();
        assertThat(live)
                .startsWith(
                        List.of(tables.idOf("1").toString(), Target.groupOf("order-1")),
                        List.of(second, Target.groupOf(second)));
        assertThat(live.get(2).get(1)).isEqualTo(live.get(3).get(1)).asString().hasSizeLessThanOrEqualTo(128);

        long resend = store.resends()
                .start(topic, new LogRange(null, null), Route.typed(topic), ANN)
                .id();
        eventually(() -> assertThat(store.resends().get(resend).sent()).isEqualTo(4));
        assertThat(idsAndSessions()).hasSize(4).doesNotContainAnyElementsOf(live);
    }
}
