/** Trace contexts, and the spans of an event's way. */
@NullMarked
package org.eeoutbox.internal.trace;

import org.jspecify.annotations.NullMarked;
