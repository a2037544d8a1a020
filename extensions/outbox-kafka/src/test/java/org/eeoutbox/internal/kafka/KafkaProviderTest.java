package org.eeoutbox.internal.kafka;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.eeoutbox.OutboxException;
import org.eeoutbox.spi.BrokerSettings;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaProviderTest {
    private static void create(String url) {
        new KafkaProvider().create(new BrokerSettings(url, "relay", "hush", Duration.ofSeconds(5)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "kafka://a:9092",
                "kafka://a:9092/",
                "kafka://a:1, [::1]:2?ACKS=All&compression.type=lz4&",
                "kafka://a:1?"
            })
    void aUrlIsReadAsPeopleTypeIt(String url) {
        assertThatCode(() -> create(url)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "kafka://a | Write kafka://host:9092",
                "kafka://u:hush@a:1 | any login in the user and password settings",
                "kafka://a:1?acks=1 | may not change acks",
                "kafka://a:1?enable.idempotence=false | may not change enable.idempotence",
                "kafka://a:1?transactional.id=x | may not change transactional.id",
                "kafka://a:1?linger=5 | linger, which is not a setting",
                "kafka://a:1?linger.ms=soon | linger.ms",
                "kafka://a:1?linger.ms=5;ssl.key.password=hush | linger.ms",
                "kafka://a:1?sasl.jaas.config=a.Module required password=x hush; | cannot read the login",
                "kafka://a:1?ssl.key.password=x&hush | written %26",
                "kafka://a:1?ssl.key.password=hush% | ssl.key.password has a %"
            })
    void aWrongUrlIsRefusedWithoutItsSecrets(String url, String message) {
        assertThatThrownBy(() -> create(url))
                .isInstanceOf(OutboxException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hush")
                .hasNoCause();
    }
}
