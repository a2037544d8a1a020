/** Who gets in: the login, the brake on guessing, and the defences that a browser needs. */
@NullMarked
package org.eeoutbox.internal.web.access;

import org.jspecify.annotations.NullMarked;
