package org.eeoutbox.internal.ejb.jms;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.JMSSecurityRuntimeException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ResourceAllocationException;
import org.eeoutbox.spi.SendResult;
import org.junit.jupiter.api.Test;

class JmsErrorsTest {
    @Test
    void patientAClientsSubclassMeansWhatItsTypeDoes() {
        var full = new ResourceAllocationException("full") {};
        var missing = new InvalidDestinationException("missing") {};
        var forbidden = new JMSSecurityRuntimeException("forbidden") {};
        assertThat(JmsErrors.classify(full, true)).isEqualTo(new SendResult.Unavailable(full, true));
        assertThat(JmsErrors.classify(missing, true)).isEqualTo(new SendResult.Unavailable(missing, false));
        assertThat(JmsErrors.classify(forbidden, true)).isEqualTo(new SendResult.Unavailable(forbidden, false));
    }

    @Test
    void aLinkedExceptionIsACause() {
        var outer = new JMSException("send failed");
        outer.setLinkedException(new ResourceAllocationException("full"));
        assertThat(JmsErrors.classify(outer, true)).isEqualTo(new SendResult.Unavailable(outer, true));
    }

    @Test
    void patientWithoutAProbeOnlyARefusalOfTheMessageBlamesIt() {
        var unexplained = new JMSException("broken");
        assertThat(JmsErrors.classify(unexplained, true)).isInstanceOf(SendResult.Failed.class);
        assertThat(JmsErrors.classify(unexplained, false)).isInstanceOf(SendResult.Unavailable.class);
        assertThat(JmsErrors.classify(new MessageFormatException("odd") {}, false))
                .isInstanceOf(SendResult.Failed.class);
    }

    @Test
    void causesThatFormACircleEnd() {
        var first = new JMSRuntimeException("first");
        first.initCause(new IllegalStateException(first));
        assertThat(JmsErrors.classify(first, true)).isInstanceOf(SendResult.Failed.class);
    }
}
