package org.eeoutbox.internal.config;

import java.time.Duration;

/**
 * How handlers are called.
 *
 * @param threads how many calls a consumer may have under way, for each of its topics
 * @param timeout after which a call is given up, and its event parked
 */
public record HandlerSettings(int threads, Duration timeout) {
    static HandlerSettings read(SettingsReader in) {
        return new HandlerSettings(
                in.get("handler.threads", "4", Values.number(1, 64)),
                in.get("handler.timeout", "1m", Values.duration("1s", "1d")));
    }
}
