/** An operator's actions on lanes and receivers. Each commits together with its audit row. */
@NullMarked
package org.eeoutbox.internal.control;

import org.jspecify.annotations.NullMarked;
