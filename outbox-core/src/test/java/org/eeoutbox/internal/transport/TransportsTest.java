package org.eeoutbox.internal.transport;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.eeoutbox.internal.config.Broker;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.config.Settings;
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
}
