package org.eeoutbox.status;

import java.io.Serializable;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** From one bound to another, both included. A null bound is open. */
public record LogRange(@Nullable Bound from, @Nullable Bound to) implements Serializable {
    public sealed interface Bound extends Serializable {}

    public record Position(long value) implements Bound {}

    /** The time at which events entered the log. */
    public record Time(Instant value) implements Bound {}
}
