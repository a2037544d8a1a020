/** The marks of the events that consumers have applied. */
@NullMarked
package org.eeoutbox.internal.inbox;

import org.jspecify.annotations.NullMarked;
