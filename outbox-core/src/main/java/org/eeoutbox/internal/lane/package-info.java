/** A lane is a cursor with a destination. This package sends one batch of any lane; start at {@code TurnRunner}. */
@NullMarked
package org.eeoutbox.internal.lane;

import org.jspecify.annotations.NullMarked;
