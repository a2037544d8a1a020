/** Serves the log to readers, and keeps their tokens. */
@NullMarked
package org.eeoutbox.internal.feed;

import org.jspecify.annotations.NullMarked;
