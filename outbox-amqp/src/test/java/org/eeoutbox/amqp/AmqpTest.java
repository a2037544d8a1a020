package org.eeoutbox.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.eeoutbox.OutboxException;
import org.eeoutbox.spi.BrokerSettings;
import org.eeoutbox.spi.SendResult;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AmqpTest {
    @ParameterizedTest
    @ValueSource(strings = {"amqp10://u:hush@h", "amqp10s://h?jms.pasword=hush", "amqp10://h?x=hu sh"})
    void aWrongUrlIsRefusedWithoutItsSecrets(String url) {
        assertThatThrownBy(() -> new AmqpProvider().create(new BrokerSettings(url, null, null, Duration.ofSeconds(5))))
                .isInstanceOf(OutboxException.class)
                .hasMessageNotContaining("hush")
                .hasNoCause();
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
}
