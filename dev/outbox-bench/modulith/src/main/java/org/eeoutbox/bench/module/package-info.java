/** A package of its own, since Spring would scan the other contender's beans. */
@NullMarked
package org.eeoutbox.bench.module;

import org.jspecify.annotations.NullMarked;
