/** Finds an event in any state, and tells all that is known of it. */
@NullMarked
package org.eeoutbox.internal.search;

import org.jspecify.annotations.NullMarked;
