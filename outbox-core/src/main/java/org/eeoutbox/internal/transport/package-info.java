/** Connections to brokers, and the checks of brokers and destinations. */
@NullMarked
package org.eeoutbox.internal.transport;

import org.jspecify.annotations.NullMarked;
