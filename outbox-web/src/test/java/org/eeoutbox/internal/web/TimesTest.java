package org.eeoutbox.internal.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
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
                "2027-01-31 04:30:00 -0500",
                "2027-01-31 18:30:00 UTC+09:00 3 min ago",
                "2027/1/31 15:00 GMT+5:30",
                "“31.01.2027\u00A09:30 UTC”,",
                "Jan 31, 2027, 9:30 AM UTC",
                "31 january 2027 09:30Z"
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

    @Test
    void aDayIsWholeInItsZoneAlsoWhenTheClocksChange() {
        ZoneId berlin = ZoneId.of("Europe/Berlin");
        assertThat(Times.parse("from", "2027-03-28", berlin)).isEqualTo("2027-03-27T23:00:00Z");
        assertThat(Times.parseEnd("to", "2027-03-28", berlin)).isEqualTo("2027-03-28T21:59:59.999999Z");
        assertThatThrownBy(() -> Times.parse("from", "2027-10-31 02:30", berlin))
                .hasMessageContaining("the clocks change");
        assertThatThrownBy(() -> Times.parse("from", "2027-10-31 09", berlin)).hasMessageContaining("such as");
    }

    @Test
    void whatIsShownReadsBackInEveryZone() {
        Instant time = Instant.parse("2027-10-31T00:30:00Z");
        assertThat(ZoneId.getAvailableZoneIds())
                .allMatch(zone -> Times.parse("from", Times.show(time, ZoneId.of(zone)), null)
                        .equals(time));
    }
}
