/** Counts, charts and health. */
@NullMarked
package org.eeoutbox.internal.status;

import org.jspecify.annotations.NullMarked;
