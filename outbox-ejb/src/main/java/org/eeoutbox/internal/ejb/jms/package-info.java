/** The transports for Artemis and for the server's own JMS. */
@NullMarked
package org.eeoutbox.internal.ejb.jms;

import org.jspecify.annotations.NullMarked;
