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
}
