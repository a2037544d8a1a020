package org.eeoutbox.store;

import java.util.UUID;

/** One node's right to a lane, for one batch. Every write that follows the claim is conditional on the token. */
public record Lease(Lane lane, UUID token, String node) {}
