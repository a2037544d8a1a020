/** EE Outbox as a contender: the library in a WAR, with default settings. The producers and the consumer run in the server too. */
@NullMarked
package org.eeoutbox.bench.deployed;

import org.jspecify.annotations.NullMarked;
