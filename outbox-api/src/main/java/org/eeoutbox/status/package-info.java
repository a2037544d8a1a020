/** What an operator sees: the plain values that the EJBs of {@code org.eeoutbox.operations} take and return. */
@NullMarked
package org.eeoutbox.status;

import org.jspecify.annotations.NullMarked;
