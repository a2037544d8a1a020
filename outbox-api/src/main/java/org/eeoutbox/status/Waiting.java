package org.eeoutbox.status;

/**
 * The events after a topic's cursor.
 *
 * @param through the last one's position, or 0
 */
public record Waiting(long events, long through) {}
