package org.eeoutbox.internal.log;

import java.util.List;

/**
 * Events in log order.
 *
 * @param through the last position that was looked at, which is where to go on
 * @param head the log's last position
 */
public record LogPage(List<Logged> events, long through, long head) {}
