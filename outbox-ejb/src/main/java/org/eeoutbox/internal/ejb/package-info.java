/** Connects the core to the container: start-up, the timer, managed threads, injection and shutdown. */
@NullMarked
package org.eeoutbox.internal.ejb;

import org.jspecify.annotations.NullMarked;
