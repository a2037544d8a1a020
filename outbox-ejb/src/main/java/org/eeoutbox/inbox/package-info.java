/** Lets a consumer apply each event once. */
@NullMarked
package org.eeoutbox.inbox;

import org.jspecify.annotations.NullMarked;
