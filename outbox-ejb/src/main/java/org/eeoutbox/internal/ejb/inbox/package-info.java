/** Lets a consumer apply each event once. */
@NullMarked
package org.eeoutbox.internal.ejb.inbox;

import org.jspecify.annotations.NullMarked;
