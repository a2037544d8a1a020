package org.eeoutbox.status;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Part of a list.
 *
 * @param next the cursor of the following part; null at the end
 */
public record Page<T>(List<T> items, @Nullable String next) {}
