/** The log of events: moving them into it, reading it, and keeping its positions true through a restore. */
@NullMarked
package org.eeoutbox.internal.log;

import org.jspecify.annotations.NullMarked;
