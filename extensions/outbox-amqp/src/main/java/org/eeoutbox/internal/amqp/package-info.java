/** The transport for AMQP 1.0, written to Azure Service Bus's limits. */
@NullMarked
package org.eeoutbox.internal.amqp;

import org.jspecify.annotations.NullMarked;
