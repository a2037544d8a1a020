/** What the outbox asks of the extension that tails a database's log. */
@NullMarked
package org.eeoutbox.internal.tail;

import org.jspecify.annotations.NullMarked;
