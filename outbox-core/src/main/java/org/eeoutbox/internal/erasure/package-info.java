/** Removes the content of events for good. */
@NullMarked
package org.eeoutbox.internal.erasure;

import org.jspecify.annotations.NullMarked;
