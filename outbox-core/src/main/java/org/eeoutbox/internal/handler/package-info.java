/** Calls the application's handlers, each event in a transaction with its inbox mark. */
@NullMarked
package org.eeoutbox.internal.handler;

import org.jspecify.annotations.NullMarked;
