package org.eeoutbox.internal.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class TextAreaTest {
    private static final List<String> PIECES =
            List.of("a", " ", "\r\n", "\n", "\r", "\t", "\u00A0", "\u0001", "\u202E", "⟦U+0041⟧", "$1\\", "😀");

    @Test
    void onlyTheWordThatWasEditedChanges() {
        var random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            String text = random.ints(random.nextInt(8), 0, PIECES.size())
                    .mapToObj(PIECES::get)
                    .collect(Collectors.joining());
            var area = new TextArea(text + "old" + text);

            String sent =
                    area.shown().replace("old", "new").replace('\u00A0', ' ').replaceAll("\r\n?|\n", "\r\n");

            assertThat(area.meant(sent)).isEqualTo(text + "new" + text);
        }
    }
}
