/** The transport for RabbitMQ. */
@NullMarked
package org.eeoutbox.rabbitmq;

import org.jspecify.annotations.NullMarked;
