/** What all work on one node shares: its clock, its memory, and the list of what is failing. */
@NullMarked
package org.eeoutbox.internal.node;

import org.jspecify.annotations.NullMarked;
