package org.eeoutbox.internal.relay;

import java.util.UUID;

/** This node's lease on a topic's lane, for one batch. Every write that follows the claim is conditional on the token. */
public record Claim(TopicLane lane, UUID token, String node) {}
