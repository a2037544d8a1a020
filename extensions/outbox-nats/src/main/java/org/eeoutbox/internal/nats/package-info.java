/** The transport for NATS JetStream. */
@NullMarked
package org.eeoutbox.internal.nats;

import org.jspecify.annotations.NullMarked;
