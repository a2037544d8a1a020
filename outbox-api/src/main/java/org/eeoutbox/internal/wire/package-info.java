/** The names that an event has in a message and on the feed. */
@NullMarked
package org.eeoutbox.internal.wire;

import org.jspecify.annotations.NullMarked;
