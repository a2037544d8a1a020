/** HTTP: thin, over the library's operations. */
@NullMarked
package org.eeoutbox.web;

import org.jspecify.annotations.NullMarked;
