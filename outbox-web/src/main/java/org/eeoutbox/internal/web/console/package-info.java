/** The beans behind the console's pages. A page is read from its address alone, so any of them can be shared. */
@NullMarked
package org.eeoutbox.internal.web.console;

import org.jspecify.annotations.NullMarked;
