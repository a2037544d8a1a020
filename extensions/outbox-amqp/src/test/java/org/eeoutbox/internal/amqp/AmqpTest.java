package org.eeoutbox.internal.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.eeoutbox.Envelope;
import org.eeoutbox.OutboxException;
import org.eeoutbox.Payload;
import org.eeoutbox.spi.BrokerSettings;
import org.eeoutbox.spi.SendResult;
import org.eeoutbox.spi.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AmqpTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "amqp10://u:hush@h",
                "amqp10s://h?jms.pasword=hush",
                "amqp10://h?x=hu sh",
                "amqp10s://h?transport.keystorePassword=hush",
                "amqp10://h?amqp.pasword=hush",
                "amqp10://h?transport.connectTimeout=5;transport.keyStorePassword=hush",
                "amqp10s://h?transport.keyStorePassword=x&hush"
            })
    void aWrongUrlIsRefusedWithoutItsSecrets(String url) {
        assertThatThrownBy(() -> new AmqpProvider().create(new BrokerSettings(url, null, null, Duration.ofSeconds(5))))
                .isInstanceOf(OutboxException.class)
                .hasMessageNotContaining("hush")
                .hasNoCause();
    }

    @Test
    void theOptionsOfEachPartOfTheClientAreTaken() {
        String url = "amqp10s://h?transport.keyStorePassword=a%26b&transport.enabledProtocols=TLSv1.2,TLSv1.3"
                + "&amqp.vhost=v&amqp.saslMechanisms=PLAIN&jms.clientID=c&provider.futureType=balanced";
        assertThat(new AmqpProvider().create(new BrokerSettings(url, null, null, Duration.ofSeconds(5))))
                .isNotNull();
    }

    // Artemis cannot be made to give Service Bus's conditions.
    @ParameterizedTest
    @CsvSource({
        "amqp:link:message-size-exceeded, true",
        "com.microsoft:argument-out-of-range, true",
        "com.microsoft:server-busy, false",
        "com.microsoft:timeout, false",
        "com.microsoft:entity-disabled, false",
        "amqp:internal-error, false"
    })
    void patientOnlyAConditionAboutTheMessageCountsAgainstIt(String condition, boolean blamed) {
        var remote = new org.apache.qpid.proton.amqp.transport.ErrorCondition(
                org.apache.qpid.proton.amqp.Symbol.valueOf(condition), "no");
        Exception error = org.apache.qpid.jms.provider.amqp.AmqpSupport.convertToNonFatalException(null, null, remote)
                .toJMSException();
        assertThat(AmqpConnection.classify(error))
                .isInstanceOf(blamed ? SendResult.Failed.class : SendResult.Unavailable.class);
    }

    @Test
    void onlyServiceBusGetsAGroupForEachKey() {
        var target = new Target("t", false, List.of("key"), false, List.of());
        List<Envelope> events =
                IntStream.range(0, 50_000).mapToObj(n -> event("order-" + n)).toList();

        assertThat(events.stream()
                        .map(event -> AmqpFormat.group(event, target, false))
                        .distinct()
                        .count())
                .isEqualTo(1024);
        assertThat(AmqpFormat.group(events.get(7), target, true)).isEqualTo("order-7");
        assertThat(AmqpFormat.group(event("k".repeat(129)), target, true)).hasSizeLessThanOrEqualTo(128);
        assertThat(AmqpFormat.group(event(null), target, true)).isEqualTo(new UUID(0, 1).toString());
    }

    private static Envelope event(String key) {
        return new Envelope(
                new UUID(0, 1),
                "T",
                "/s",
                Instant.EPOCH,
                1,
                key,
                null,
                null,
                null,
                Map.of(),
                Payload.of("1", Payload.JSON));
    }
}
