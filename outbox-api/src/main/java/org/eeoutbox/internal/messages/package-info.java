/** Receives by JMS, for the transports that use it. */
@NullMarked
package org.eeoutbox.internal.messages;

import org.jspecify.annotations.NullMarked;
