/** Checks the passwords of the users in the settings, for the console and the metrics, and hashes. */
@NullMarked
package org.eeoutbox.internal.access;

import org.jspecify.annotations.NullMarked;
