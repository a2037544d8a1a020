/** What an operator can see and do. */
@NullMarked
package org.eeoutbox.operations;

import org.jspecify.annotations.NullMarked;
