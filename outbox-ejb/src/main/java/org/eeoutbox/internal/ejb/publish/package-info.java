/** Writes events in the caller's transaction. */
@NullMarked
package org.eeoutbox.internal.ejb.publish;

import org.jspecify.annotations.NullMarked;
