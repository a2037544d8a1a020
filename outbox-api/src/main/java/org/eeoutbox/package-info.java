/**
 * The public API. {@link org.eeoutbox.OutboxService} publishes an {@link org.eeoutbox.Event}; a consumer reads it as an
 * {@link org.eeoutbox.Envelope} and applies it through the {@link org.eeoutbox.Inbox}. Of the packages below this one,
 * only {@code operations} is API.
 */
@NullMarked
package org.eeoutbox;

import org.jspecify.annotations.NullMarked;
