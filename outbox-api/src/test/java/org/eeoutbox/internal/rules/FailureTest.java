package org.eeoutbox.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailureTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            No rate for order 17 at 12:30:05.25                | No rate for order … at …
            Unknown customer 01a2ced1-fd0f-757a-b960-74b30a8a1946. | Unknown customer ….
            The header "x-y" of ORD-7 isn't 'valid' for a@b.example | The header … of … isn't … for …
            AMQ229102: Address "a" is full                     | AMQ229102: Address … is full
            """)
    void aCauseLeavesOutWhatDiffersBetweenEvents(String error, String cause) {
        assertThat(Failure.of(error).cause()).isEqualTo(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            at amqp://u:hu/s@h@host now               | at amqp://…@host now
            tcp://h:1?trustStorePassword=hu,sh&ha=1   | tcp://h:1?trustStorePassword=…&ha=1
            required password="hu sh";                | required password=…;
            401: Bearer aaaaaaaaaa.bbbbbbbbbb.c is old | 401: Bearer … is old
            401: eeo_aaaaaaaaaabbbbbbbbbb             | 401: eeo_…
            http://h:80/a@b has passengers=3          | http://h:80/a@b has passengers=3
            """)
    void whatLooksLikeASecretIsNotStored(String message, String stored) {
        Failure failure = Failure.of(new IllegalStateException(message));
        assertThat(failure.summary()).isEqualTo("IllegalStateException: " + stored);
        assertThat(failure.stackTrace()).contains(stored);
        assertThat(Failure.of(message).summary()).isEqualTo(stored);
    }
}
