package org.eeoutbox.status;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A duty that keeps failing, or whose work is overdue.
 *
 * @param node the node on which it fails; null for work that no node has done
 */
public record Trouble(
        Duty duty, String reason, Instant since, @Nullable String node) {}
