package org.eeoutbox.internal.transport;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Optional;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.config.Broker;
import org.eeoutbox.internal.config.Prefix;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.node.Troubles;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.transport.BrokersInUse.Identity;
import org.eeoutbox.internal.transport.BrokersInUse.InUse;
import org.eeoutbox.status.Duty;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a node from sending while its broker is not the one that the outbox's other nodes use.
 *
 * <p>The first node to reach a broker records it. A node with another one challenges the record, and nodes of the recorded
 * broker answer at their next tick, so idle nodes need no heartbeat. Silence means that all nodes have moved. A node that
 * was answered does not ask again until an operator resumes a topic, or it would take over during the others' next restart.
 * Nor does any node ask before then to leave a broker of a cluster, where unconsumed messages would be overtaken.
 */
public final class BrokerCheck {
    private static final Logger LOG = System.getLogger(BrokerCheck.class.getName());
    private static final Duration SILENCE = Duration.ofSeconds(10);

    /** So much less than the silence that a node which was frozen learns of a move before it sends. */
    private static final Duration TRUSTED_FOR = Duration.ofSeconds(3);

    private static final long NEVER = -1;

    private final BrokersInUse store;
    private final String transport;
    private final String node;
    private final Troubles troubles;
    private final boolean named;
    private final Prefix prefix;
    private Identity ours;
    /** The recorded broker, while it is this node's. */
    private @Nullable Identity agreed;

    private boolean clustered;
    private boolean reached;
    private long reviewedAt;
    private long challengedAtResumes = NEVER;
    private boolean awaitingAnswer;
    private @Nullable String objection;

    public BrokerCheck(BrokersInUse store, String transport, Broker broker, String node, Troubles troubles) {
        this.store = store;
        this.transport = transport;
        this.node = node;
        this.troubles = troubles;
        String name = broker.id();
        named = name != null;
        prefix = broker.prefix();
        String url = prefix.qualify(broker.toString());
        ours = name == null ? new Identity(url, null) : Identity.named(url, prefix.qualify(name));
    }

    /** Whether the broker of a cluster that calls itself so is the one to use. */
    boolean isInUse(@Nullable String reportedId) {
        return named
                || (reportedId != null
                        && store.find(transport)
                                .map(InUse::broker)
                                .filter(inUse -> inUse.isReported()
                                        && !prefix.qualify(reportedId).equals(inUse.id()))
                                .isEmpty());
    }

    /** Throws unless a new connection, to a broker that calls itself so, may be used. */
    synchronized void admit(@Nullable String reportedId, boolean oneOfSeveral) {
        Identity connected =
                named ? ours : new Identity(ours.url(), reportedId == null ? null : prefix.qualify(reportedId));
        if (!reached || !connected.equals(ours) || oneOfSeveral != clustered) {
            ours = connected;
            clustered = oneOfSeveral;
            review(true);
            reached = true;
        }
        objection().ifPresent(reason -> {
            throw new OutboxException("Node " + node + " " + reason);
        });
    }

    /** Why this node may not send, as a sentence without its subject. */
    synchronized Optional<String> objection() {
        if (reached && System.nanoTime() - reviewedAt > TRUSTED_FOR.toNanos()) {
            review(true);
        }
        return Optional.ofNullable(objection);
    }

    synchronized void tick(boolean anyChallenge) {
        if (anyChallenge || objection != null) {
            review(reached);
        }
    }

    // A node that has never reached its broker claims nothing for it, since its URL may be a typo.
    private void review(boolean mayClaim) {
        long start = System.nanoTime();
        Optional<InUse> found = store.find(transport);
        if (found.isEmpty() && mayClaim) {
            store.record(transport, ours, node);
            found = store.find(transport);
        }
        if (found.isPresent() && (ours.isSameAs(found.get().broker()) || isReinstalled(found.get()))) {
            agree(found.get(), mayClaim);
        } else if (found.isPresent() && mayClaim) {
            dispute(found.get());
        }
        reviewedAt = start;
    }

    /** This node has seen the one broker behind its URL take another id, as after the loss of its files. */
    private boolean isReinstalled(InUse inUse) {
        return inUse.broker().equals(agreed)
                && ours.url().equals(inUse.broker().url())
                && !inUse.clustered()
                && !clustered;
    }

    private void agree(InUse inUse, boolean mayClaim) {
        Identity recorded = inUse.broker();
        agreed = mayClaim && ours.id() != null ? new Identity(recorded.url(), ours.id()) : recorded;
        boolean ofSeveral = inUse.clustered() || (clustered && !named);
        if (inUse.challenged() || !agreed.equals(recorded) || ofSeveral != inUse.clustered()) {
            store.confirm(transport, agreed, ofSeveral);
        }
        allow();
    }

    private void dispute(InUse inUse) {
        agreed = null;
        String difference = "its broker, %s, is not %s, which the outbox's node %s chose."
                .formatted(ours, inUse.broker(), Text.quote(inUse.node()));
        if (challengedAtResumes == NEVER && inUse.clustered()) {
            challengedAtResumes = inUse.resumes();
            awaitingAnswer = false;
            object(
                    Level.WARNING,
                    "sends nothing: " + difference + " That is one of a cluster, and may have messages that would be"
                            + " overtaken. Start it or, to move on without it, resume a topic");
        } else if (challengedAtResumes != inUse.resumes()) {
            store.challenge(transport);
            challengedAtResumes = inUse.resumes();
            awaitingAnswer = true;
            object(
                    Level.WARNING,
                    "sends nothing yet: %s It takes over in %s seconds if no node uses that one any more"
                            .formatted(difference, SILENCE.toSeconds()));
        } else if (awaitingAnswer && !inUse.challenged()) {
            awaitingAnswer = false;
            String setting =
                    transport.equals(Route.DEFAULT_TRANSPORT) ? "outbox.broker" : "outbox.transport." + transport;
            object(
                    Level.ERROR,
                    "sends nothing: %1$s Correct %2$s.url or outbox.destination-prefix; or, if both are one broker, give every node the same %2$s.id;"
                                    .formatted(difference, setting)
                            + " or, to move the outbox, stop the nodes that use the other broker and resume a topic");
        } else if (awaitingAnswer && store.replace(transport, ours, node, SILENCE)) {
            allow();
        }
    }

    private void object(Level level, String reason) {
        objection = reason;
        troubles.raise(Duty.BROKER, transport, "This node " + reason);
        LOG.log(level, "This node " + reason);
    }

    private void allow() {
        if (objection != null) {
            LOG.log(Level.INFO, "The outbox now sends to this node's broker, " + ours.url());
        }
        objection = null;
        troubles.passed(Duty.BROKER, transport);
        challengedAtResumes = NEVER;
    }
}
