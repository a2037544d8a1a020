package org.eeoutbox.internal.tail;

/** Found by {@link java.util.ServiceLoader}. */
public interface TailProvider {
    /** Checks the settings, but does not connect. */
    TailSource create(TailSettings settings);
}
