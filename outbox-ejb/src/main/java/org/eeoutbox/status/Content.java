package org.eeoutbox.status;

import org.eeoutbox.Payload;
import org.jspecify.annotations.Nullable;

/**
 * What an event carries, or its latest correction, as it is stored. It need not be valid.
 *
 * @param headers JSON text
 */
public record Content(@Nullable Payload payload, @Nullable String headers) {}
