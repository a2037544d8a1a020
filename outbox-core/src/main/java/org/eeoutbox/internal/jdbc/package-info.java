/** How the outbox talks to any of its databases. What differs between them is in a {@code Dialect}. */
@NullMarked
package org.eeoutbox.internal.jdbc;

import org.jspecify.annotations.NullMarked;
