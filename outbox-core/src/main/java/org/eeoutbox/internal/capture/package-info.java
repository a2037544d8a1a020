/** Takes the events of another outbox's table into the log. */
@NullMarked
package org.eeoutbox.internal.capture;

import org.jspecify.annotations.NullMarked;
