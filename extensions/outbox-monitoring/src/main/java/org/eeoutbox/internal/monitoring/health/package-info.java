/** The probes as checks of MicroProfile Health. {@code beans.xml} leaves them out where the server lacks that API. */
@NullMarked
package org.eeoutbox.internal.monitoring.health;

import org.jspecify.annotations.NullMarked;
