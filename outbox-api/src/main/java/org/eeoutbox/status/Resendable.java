package org.eeoutbox.status;

/**
 * What a resend would cover.
 *
 * @param from the first position, and likewise the last
 * @param events how many it would send, counted among the first {@link #MAX_COUNTED}
 * @param more whether the count stopped short of the end
 */
public record Resendable(long from, long to, long events, boolean more) {
    public static final int MAX_COUNTED = 10_000;
}
