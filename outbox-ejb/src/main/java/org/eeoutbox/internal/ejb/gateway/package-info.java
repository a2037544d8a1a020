/** What {@code outbox-client} calls from other deployments. */
@NullMarked
package org.eeoutbox.internal.ejb.gateway;

import org.jspecify.annotations.NullMarked;
