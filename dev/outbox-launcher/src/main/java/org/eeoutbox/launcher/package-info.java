/** What start.sh runs: checks, a broker, and Payara Micro as a child process. */
@NullMarked
package org.eeoutbox.launcher;

import org.jspecify.annotations.NullMarked;
