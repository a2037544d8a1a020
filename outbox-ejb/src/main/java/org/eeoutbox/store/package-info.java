/** All SQL. Each class has one duty, and what differs between databases is in a {@code Dialect}. */
@NullMarked
package org.eeoutbox.store;

import org.jspecify.annotations.NullMarked;
