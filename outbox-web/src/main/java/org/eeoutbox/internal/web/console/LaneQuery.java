package org.eeoutbox.internal.web.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Locale;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.status.Endpoint;

/** Names a lane in a link or an action, as {@code Parameters.endpoint} reads it. */
final class LaneQuery {
    private LaneQuery() {}

    static String of(Endpoint endpoint) {
        return endpoint.kind().name().toLowerCase(Locale.ROOT) + "=" + URLEncoder.encode(endpoint.name(), UTF_8);
    }

    /** A malformed topic has only one lane, and a destination that may not read back as it was. */
    static String of(String topic, Endpoint endpoint) {
        return EventRules.isTopic(topic) || topic.isEmpty() ? of(endpoint) : "";
    }
}
