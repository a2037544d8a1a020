/** Puts the features together into one running outbox. */
@NullMarked
package org.eeoutbox.internal.assembly;

import org.jspecify.annotations.NullMarked;
