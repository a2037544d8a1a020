/** Reads the log of PostgreSQL, MariaDB or MongoDB, through Debezium's embedded engine. */
@NullMarked
package org.eeoutbox.internal.debezium;

import org.jspecify.annotations.NullMarked;
