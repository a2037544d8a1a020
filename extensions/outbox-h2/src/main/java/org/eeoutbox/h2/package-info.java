/**
 * Keeps a file H2 whole when its process is killed.
 *
 * <p>H2 saves its tables, indexes and undo logs one after the other, while other connections go on changing them. If it is
 * killed before it saves again, it opens with half of a transaction. These connections take turns at writing, so that every
 * state that it saves is a whole one.
 */
@NullMarked
package org.eeoutbox.h2;

import org.jspecify.annotations.NullMarked;
