package org.eeoutbox.internal.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2027-01-31T09:30:00Z",
                "2027-01-31t09:30z",
                "2027-01-31 09:30:00 UTC",
                "2027-01-31 10:30:00.000+01",
                "2027-01-31T10:30:00 01:00",
                "2027-01-31 04:30:00 -0500"
            })
    void oneInstantMayBeSpeltInManyWays(String text) {
        assertThat(Times.parse("from", text, null)).isEqualTo(Instant.parse("2027-01-31T09:30:00Z"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"2027-01-31T09:30", "2027-01-31", "01/02/2027 09:30 UTC", "2027-02-30T09:30Z", "1801387800"})
    void anAmbiguousOrImpossibleOneIsRefused(String text) {
        assertThatThrownBy(() -> Times.parse("from", text, null)).hasMessageContainingAll("from is", "such as");
    }

    @ParameterizedTest
    @CsvSource({
        "09:30Z, 09:30:59.999999",
        "09:30:05 UTC, 09:30:05.999999",
        "09:30:05.1Z, 09:30:05.199999",
        "09:30:05.123Z, 09:30:05.123999",
        "09:30:05.123456Z, 09:30:05.123456",
        "09:30:05.123456789Z, 09:30:05.123456789"
    })
    void anEndCoversTheWholeUnitThatItShows(String shown, String end) {
        assertThat(Times.parseEnd("to", "2027-01-31 " + shown, null)).isEqualTo("2027-01-31T" + end + "Z");
    }
}
