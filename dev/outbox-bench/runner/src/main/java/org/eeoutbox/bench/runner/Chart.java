package org.eeoutbox.bench.runner;

import java.util.Collections;
import java.util.Locale;
import java.util.Map;

/** The drain rates as bars. */
final class Chart {
    private static final int ROW = 28;
    private static final int WIDEST = 420;

    private Chart() {}

    static String of(Map<String, Double> rates) {
        double most = Collections.max(rates.values());
        var svg = new StringBuilder("""
                <svg xmlns="http://www.w3.org/2000/svg" width="700" height="%d" font-family="sans-serif" font-size="14">
                <rect width="100%%" height="100%%" fill="#fff"/>
                <text x="10" y="22" font-weight="bold">Draining a backlog after the broker was down, events a second</text>
                """.formatted(ROW * rates.size() + 44));
        int y = 36;
        for (var rate : rates.entrySet()) {
            long width = Math.round(WIDEST * rate.getValue() / most);
            svg.append(String.format(
                    Locale.ROOT,
                    """
                    <text x="190" y="%d" text-anchor="end">%s</text><rect x="200" y="%d" width="%d" height="20" fill="%s"/><text x="%d" y="%1$d">%,.0f</text>
                    """,
                    y + 15,
                    rate.getKey(),
                    y,
                    width,
                    rate.getKey().equals(Comparison.OURS) ? "#1f5cc0" : "#9aa7b8",
                    206 + width,
                    rate.getValue()));
            y += ROW;
        }
        return svg + "</svg>\n";
    }
}
