/** The console's actions, each a question and then steps. */
@NullMarked
package org.eeoutbox.internal.web.action;

import org.jspecify.annotations.NullMarked;
