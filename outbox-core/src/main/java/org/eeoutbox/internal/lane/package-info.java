/** A lane is a cursor in a topic, with a destination or a consumer. This package takes any lane's turn; start at {@code Turn}. */
@NullMarked
package org.eeoutbox.internal.lane;

import org.jspecify.annotations.NullMarked;
