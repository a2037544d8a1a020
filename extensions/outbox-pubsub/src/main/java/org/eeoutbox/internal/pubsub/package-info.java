/** The transport for Google Pub/Sub. */
@NullMarked
package org.eeoutbox.internal.pubsub;

import org.jspecify.annotations.NullMarked;
