package org.eeoutbox.status;

import org.jspecify.annotations.Nullable;

/**
 * One transaction of an action on many parked events.
 *
 * @param events how many it changed
 * @param next the position to go on after; null at the end
 */
public record Step(long events, @Nullable Long next) {}
