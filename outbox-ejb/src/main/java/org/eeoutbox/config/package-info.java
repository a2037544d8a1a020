/** The {@code outbox.} settings, read once and validated. */
@NullMarked
package org.eeoutbox.config;

import org.jspecify.annotations.NullMarked;
