/** What the relay needs of a broker, and the one implementation: JMS to Artemis. */
@NullMarked
package org.eeoutbox.transport;

import org.jspecify.annotations.NullMarked;
