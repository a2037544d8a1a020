package org.eeoutbox.rules;

/** A position as the CloudEvents attribute {@code sequence}. */
public final class Positions {
    private static final String ZEROS = "0".repeat(19);

    private Positions() {}

    /** Padded, since CloudEvents compares sequences as text. */
    public static String sequence(long position) {
        String digits = Long.toString(position);
        return ZEROS.substring(digits.length()) + digits;
    }
}
