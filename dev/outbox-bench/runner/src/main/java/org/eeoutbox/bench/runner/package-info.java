/** Starts the servers and each contender, and prints what they reach. */
@NullMarked
package org.eeoutbox.bench.runner;

import org.jspecify.annotations.NullMarked;
