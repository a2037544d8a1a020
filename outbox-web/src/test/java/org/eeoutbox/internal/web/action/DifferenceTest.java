package org.eeoutbox.internal.web.action;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DifferenceTest {
    private static String between(String old, String fresh) {
        return Difference.between(old, fresh).toString().replace("\"", "");
    }

    @Test
    void onlyTheWordsThatDifferAreMarkedAndAnUnseenOneIsSpeltOut() {
        assertThat(between("a teax b 1", "a tea b 2"))
                .isEqualTo("[[same,a ],[del,teax],[ins,tea],[same, b ],[del,1],[ins,2]]");
        assertThat(between("a\u00A0b", "a b")).isEqualTo("[[same,a],[del,⟦U+00A0⟧],[ins, ],[same,b]]");
    }

    @Test
    void whatIsTheSameIsCutShortAndWhatDiffersIsNot() {
        String same = "x ".repeat(20_000);
        assertThat(between(same + "1 " + same, same + "2 " + same))
                .contains("[del,1],[ins,2]")
                .hasSizeLessThan(500);
        assertThat(between("a,".repeat(50_000), "b;".repeat(50_000))).hasSizeGreaterThan(200_000);
    }
}
