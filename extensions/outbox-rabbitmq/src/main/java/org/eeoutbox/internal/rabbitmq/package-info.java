/** The transport for RabbitMQ. */
@NullMarked
package org.eeoutbox.internal.rabbitmq;

import org.jspecify.annotations.NullMarked;
