/** What every way of publishing or consuming shares: the library, the client and the test kit. */
@NullMarked
package org.eeoutbox.internal.intake;

import org.jspecify.annotations.NullMarked;
