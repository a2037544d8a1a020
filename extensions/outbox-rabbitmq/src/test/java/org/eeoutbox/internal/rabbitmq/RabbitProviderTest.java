package org.eeoutbox.internal.rabbitmq;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.eeoutbox.OutboxException;
import org.eeoutbox.spi.BrokerSettings;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RabbitProviderTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "amqp://u:hush@my_rabbit | no _ in the host",
                "amqp://u:hu sh@h | percent-encode",
                "amqp://u:hush:x@h | percent-encode",
                "amqp:///vhost | Write amqp://host",
                "amqp://u:hush@h/a/b | Write amqp://host",
                "amqps://u:hush@Shop.ServiceBus.windows.net | write amqp10s://"
            })
    void aWrongUrlIsRefusedWithoutItsSecrets(String url, String message) {
        assertThatThrownBy(
                        () -> new RabbitProvider().create(new BrokerSettings(url, null, null, Duration.ofSeconds(5))))
                .isInstanceOf(OutboxException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hush")
                .hasNoCause();
    }
}
