/** The record of what operators have done. */
@NullMarked
package org.eeoutbox.internal.audit;

import org.jspecify.annotations.NullMarked;
