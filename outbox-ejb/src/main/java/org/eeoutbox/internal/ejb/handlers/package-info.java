/** Finds the application's handlers, and calls them in the container. */
@NullMarked
package org.eeoutbox.internal.ejb.handlers;

import org.jspecify.annotations.NullMarked;
