/** What an operator sees: plain values that the store fills and the operations return. */
@NullMarked
package org.eeoutbox.status;

import org.jspecify.annotations.NullMarked;
