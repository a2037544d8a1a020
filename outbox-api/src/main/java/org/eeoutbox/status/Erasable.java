package org.eeoutbox.status;

import java.util.List;

/**
 * What an erasure would cover.
 *
 * @param unsent how many of the events have not been sent, and then never will be
 */
public record Erasable(long events, long unsent, List<String> topics) {}
