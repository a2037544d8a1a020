package org.eeoutbox.status;

import java.util.Map;

/**
 * Counts since the outbox was created, across all nodes.
 *
 * @param sent by topic
 * @param repeats by topic: events that were sent again, and that the broker recognised
 * @param duplicates by consumer: deliveries that the inbox skipped
 * @param applied by consumer: events that its handlers have applied
 * @param received by receiver
 */
public record Totals(
        Map<String, Long> sent,
        Map<String, Long> repeats,
        Map<String, Long> duplicates,
        Map<String, Long> applied,
        Map<String, Long> received) {}
