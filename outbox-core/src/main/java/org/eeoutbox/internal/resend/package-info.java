/** Sends a range of a topic again, as a lane that has an end. */
@NullMarked
package org.eeoutbox.internal.resend;

import org.jspecify.annotations.NullMarked;
