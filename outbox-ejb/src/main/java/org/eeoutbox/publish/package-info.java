/** Writes events in the caller's transaction. */
@NullMarked
package org.eeoutbox.publish;

import org.jspecify.annotations.NullMarked;
