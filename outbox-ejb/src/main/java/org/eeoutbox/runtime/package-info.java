/** Connects the relay to the container: start-up, the timer, managed threads and shutdown. */
@NullMarked
package org.eeoutbox.runtime;

import org.jspecify.annotations.NullMarked;
