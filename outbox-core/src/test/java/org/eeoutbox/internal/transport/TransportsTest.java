package org.eeoutbox.internal.transport;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Map;
import java.util.Set;
import org.eeoutbox.internal.config.Broker;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.spi.BrokerSettings;
import org.eeoutbox.spi.Transport;
import org.eeoutbox.spi.TransportProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransportsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "amqp://u:hush@h | amqp://h needs org.eeoutbox:outbox-rabbitmq",
                "KAFKA://h:9092 | needs org.eeoutbox:outbox-kafka",
                "amqp10s://h | needs org.eeoutbox:outbox-amqp",
                "rabbitmq://u:hush@h | amqp://host:5672 for RabbitMQ"
            })
    void aSchemeWithoutATransportNamesTheFix(String url, String message) {
        Settings settings = Settings.read(Map.of("outbox.broker.url", url), "test");
        Broker broker = settings.brokers().get(Route.DEFAULT_TRANSPORT);
        assertThatThrownBy(() ->
                        Transports.provided(broker, settings.relay(), getClass().getClassLoader()))
                .hasMessageContaining(message)
                .hasMessageNotContaining("hush");
    }

    /** No client that we ship is known to quote all that it is given, but an extension's may. */
    public static final class Talkative implements TransportProvider {
        @Override
        public Set<String> schemes() {
            return Set.of("talkative");
        }

        @Override
        public Transport create(BrokerSettings settings) {
            return () -> {
                throw new IOException("No " + settings.url() + " with " + settings.password());
            };
        }
    }

    @Test
    void aClientsErrorLosesThePasswordAndTheUrlsValues() {
        Settings settings = Settings.read(
                Map.of("outbox.broker.url", "talkative://h?pw=hush", "outbox.broker.password", "quiet"), "test");
        Transport transport = Transports.provided(
                settings.brokers().get(Route.DEFAULT_TRANSPORT),
                settings.relay(),
                getClass().getClassLoader());
        assertThatThrownBy(transport::connect)
                .hasMessageEndingWith("No talkative://h?pw=… with …")
                .hasNoCause();
    }
}
