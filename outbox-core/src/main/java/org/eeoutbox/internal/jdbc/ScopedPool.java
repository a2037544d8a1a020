package org.eeoutbox.internal.jdbc;

import java.util.function.Supplier;
import javax.sql.DataSource;

/** A pool that takes a connection back only when a scope ends, and not when it is closed. */
public interface ScopedPool extends DataSource {
    <T> T inScope(Supplier<T> work);
}
