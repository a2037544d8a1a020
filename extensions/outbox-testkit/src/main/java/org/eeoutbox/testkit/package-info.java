/** Stand-ins for an application's unit tests. They refuse what the real ones refuse, but know nothing of transactions. */
@NullMarked
package org.eeoutbox.testkit;

import org.jspecify.annotations.NullMarked;
