package org.eeoutbox.internal.log;

import java.util.Set;

/**
 * The result of one move.
 *
 * @param more whether due events may be left: the move was full or, if it moved none, another node is moving
 */
public record Moved(int events, boolean more, Set<String> topics) {}
