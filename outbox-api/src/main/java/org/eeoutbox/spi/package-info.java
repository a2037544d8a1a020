/** What a transport implements. An application that only publishes or consumes has no use for this. */
@NullMarked
package org.eeoutbox.spi;

import org.jspecify.annotations.NullMarked;
