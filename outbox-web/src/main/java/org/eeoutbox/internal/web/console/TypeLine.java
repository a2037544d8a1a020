package org.eeoutbox.internal.web.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Comparator;
import java.util.List;
import org.eeoutbox.status.LaneStatus;

/** A type whose events a consumer has passed over, as a row of a table. */
public record TypeLine(LaneLine line, LaneStatus.Type type) {
    /** Those with the most missed events come first. */
    static List<TypeLine> of(List<LaneLine> lines) {
        return lines.stream()
                .flatMap(line -> line.lane().types().stream().map(type -> new TypeLine(line, type)))
                .sorted(Comparator.comparingLong((TypeLine one) -> one.type.missed())
                        .reversed())
                .toList();
    }

    public String name() {
        return type.type().isEmpty() ? "(further types)" : type.type();
    }

    /** Names the consumer and the type in an action. */
    public String query() {
        return line.exact() + "&type=" + URLEncoder.encode(type.type(), UTF_8);
    }
}
