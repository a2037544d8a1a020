/** The relay's connections to brokers, and the built-in transport: JMS, with or without the Artemis client. */
@NullMarked
package org.eeoutbox.transport;

import org.jspecify.annotations.NullMarked;
