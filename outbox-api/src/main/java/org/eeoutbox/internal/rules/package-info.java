/** What makes an event valid. Publishing and the relay apply the same rules, since SQL producers bypass publishing. */
@NullMarked
package org.eeoutbox.internal.rules;

import org.jspecify.annotations.NullMarked;
