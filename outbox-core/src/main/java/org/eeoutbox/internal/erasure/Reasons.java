package org.eeoutbox.internal.erasure;

import java.util.Collection;
import java.util.regex.Pattern;
import org.eeoutbox.OutboxException;

/** Keeps an erased key out of the erasure's own reason, which the audit trail has for good. */
final class Reasons {
    /** A shorter key is too often a part of something else, such as the number of a request. */
    private static final int DISTINCT_LENGTH = 6;

    private Reasons() {}

    /** For the keys that the operator has named. */
    static void refuseIfQuoting(String reason, Collection<String> keys) {
        if (!without(reason, keys).equals(reason)) {
            throw new OutboxException(
                    "The reason quotes a key, and the audit trail would keep it. Name the request instead");
        }
    }

    /** For keys that turn up as the erasure goes on, when a refusal would leave it half done. */
    static String without(String reason, Collection<String> keys) {
        String left = reason;
        for (String key : keys) {
            String quoted = Pattern.quote(key.strip());
            if (!key.isBlank()) {
                left = left.replaceAll(
                        "(?iU)" + (isDistinct(key) ? quoted : "(?<![\\w-])" + quoted + "(?![\\w-])"), "…");
            }
        }
        return left;
    }

    static boolean isDistinct(String key) {
        return key.strip().length() >= DISTINCT_LENGTH;
    }
}
