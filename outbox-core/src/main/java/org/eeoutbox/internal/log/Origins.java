package org.eeoutbox.internal.log;

import org.jspecify.annotations.Nullable;

/** The labels of the log's rows that no route sends and the feed leaves out. */
public final class Origins {
    private static final String RECEIVER = "receiver:";

    private Origins() {}

    public static String ofReceiver(String name) {
        return RECEIVER + name;
    }

    /** Of a correction that is for one consumer. */
    public static String ofConsumer(String name) {
        return "consumer:" + name;
    }

    /** The receiver that took an event in. */
    public static @Nullable String receiver(@Nullable String origin) {
        return origin != null && origin.startsWith(RECEIVER) ? origin.substring(RECEIVER.length()) : null;
    }
}
