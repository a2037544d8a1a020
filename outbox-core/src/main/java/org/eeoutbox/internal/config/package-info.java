/** The {@code outbox.} settings, read once and validated. */
@NullMarked
package org.eeoutbox.internal.config;

import org.jspecify.annotations.NullMarked;
