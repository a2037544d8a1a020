/** What {@code outbox-client} calls from other deployments. */
@NullMarked
package org.eeoutbox.gateway;

import org.jspecify.annotations.NullMarked;
