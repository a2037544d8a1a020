/** The formats of the tools that the outbox stands in for. */
@NullMarked
package org.eeoutbox.internal.format;

import org.jspecify.annotations.NullMarked;
