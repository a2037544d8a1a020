package org.eeoutbox.internal.tail;

import java.util.OptionalLong;

/** One table or collection. Each call has a connection of its own. */
public interface TailSource {
    /** Checks the rights and the server's settings, creates what is missing, and returns the first position. */
    String begin() throws Exception;

    /** Throws if the source no longer has everything after the position. */
    Tail open(String position) throws Exception;

    /** How many bytes of its log the database has, or keeps, beyond the position. */
    OptionalLong lag(String position) throws Exception;
}
