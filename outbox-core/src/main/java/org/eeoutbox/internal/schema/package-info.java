/** Creates, upgrades and checks the outbox's tables. */
@NullMarked
package org.eeoutbox.internal.schema;

import org.jspecify.annotations.NullMarked;
