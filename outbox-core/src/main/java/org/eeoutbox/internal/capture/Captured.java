package org.eeoutbox.internal.capture;

import java.util.OptionalLong;
import org.eeoutbox.internal.receive.SourceReader;

/** A capture's source. */
interface Captured {
    /** Checks what the capture needs, and returns its first position. */
    String begin() throws Exception;

    SourceReader open(String position) throws Exception;

    /** What the source has beyond the position: bytes of a database's log, or rows of a polled table. */
    OptionalLong backlog(String position) throws Exception;
}
