package org.eeoutbox.spi;

import java.util.List;

/**
 * Where a route sends to.
 *
 * @param isTopic whether the route says {@code topic:} and not {@code queue:}
 * @param groupBy what a message group is made of: {@code key}, {@code type}, {@code tenant} or header names; empty for
 *     no groups
 */
public record Target(String name, boolean isTopic, List<String> groupBy) {}
