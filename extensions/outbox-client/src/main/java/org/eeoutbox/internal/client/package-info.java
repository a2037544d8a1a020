/** {@code OutboxService} and {@code Inbox} for an application that is deployed beside the outbox's EAR, in the same server. */
@NullMarked
package org.eeoutbox.internal.client;

import org.jspecify.annotations.NullMarked;
