/** Events that are not due yet, as operators see and change them. */
@NullMarked
package org.eeoutbox.internal.scheduled;

import org.jspecify.annotations.NullMarked;
