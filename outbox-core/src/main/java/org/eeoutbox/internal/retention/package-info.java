/** Archives and removes what is old. Start at {@code Retention}. */
@NullMarked
package org.eeoutbox.internal.retention;

import org.jspecify.annotations.NullMarked;
