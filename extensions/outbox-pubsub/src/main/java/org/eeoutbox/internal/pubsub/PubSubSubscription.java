package org.eeoutbox.internal.pubsub;

import com.google.api.core.ApiFuture;
import com.google.api.core.ApiFutures;
import com.google.api.gax.rpc.DeadlineExceededException;
import com.google.api.gax.rpc.NotFoundException;
import com.google.api.gax.rpc.PermissionDeniedException;
import com.google.common.collect.Lists;
import com.google.protobuf.Empty;
import com.google.pubsub.v1.ModifyAckDeadlineRequest;
import com.google.pubsub.v1.PullRequest;
import com.google.pubsub.v1.PullResponse;
import com.google.pubsub.v1.ReceivedMessage;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.eeoutbox.OutboxException;
import org.eeoutbox.spi.DestinationReport;
import org.eeoutbox.spi.Incoming;
import org.eeoutbox.spi.Subscription;
import org.jspecify.annotations.Nullable;

/**
 * Pulls one batch at a time. Pub/Sub gives out no more of a key until those are acknowledged, so a node that takes over
 * cannot overtake one that has frozen.
 *
 * <p>The receiver's own thread extends the deadlines, so a node that is stuck lets go of its messages.
 */
final class PubSubSubscription implements Subscription {
    /** For a pull, and for the ids in one request, which may have 512 KB. */
    private static final int MAX_MESSAGES = 1000;

    private static final int HOLD_SECONDS = 10;
    private static final Duration LOOK_INTERVAL = Duration.ofSeconds(10);

    private final PubSubClient client;
    private final String name;
    private final Queue<ReceivedMessage> unread = new ArrayDeque<>();
    private final List<String> handedOver = new ArrayList<>();

    /** The ids of both, for whichever thread closes it. */
    private final Set<String> held = ConcurrentHashMap.newKeySet();

    private @Nullable ApiFuture<PullResponse> pull;
    private long lookedAt;
    private boolean topicIsDeleted;

    PubSubSubscription(PubSubClient client, String subscription) {
        this.client = client;
        name = client.url.subscription(subscription);
        look();
    }

    private void look() {
        try {
            var settings = client.subscriptions.getSubscription(name);
            if (!settings.getEnableMessageOrdering()) {
                throw new OutboxException("The subscription " + name + " has no message ordering. Create one that has");
            }
            if (settings.hasDeadLetterPolicy()) {
                throw new OutboxException("The subscription " + name + " has a dead-letter topic, which could take a"
                        + " message and let later ones pass. Remove it; the outbox parks what a handler cannot apply");
            }
            topicIsDeleted = settings.getTopic().equals("_deleted-topic_");
            lookedAt = System.nanoTime();
        } catch (NotFoundException e) {
            throw new OutboxException("Pub/Sub has no subscription " + name, e);
        } catch (PermissionDeniedException e) {
            throw new OutboxException(
                    "The receiver may not see whether " + name + " keeps the order. Grant it roles/pubsub.viewer there",
                    e);
        }
    }

    @Override
    public @Nullable Incoming next(Duration wait) throws InterruptedException {
        // Without a wait the receiver is filling a batch, whose keys have no more until it is acknowledged.
        if (unread.isEmpty() && !wait.isZero()) {
            if (pull == null) {
                pull = client.subscriptions
                        .pullCallable()
                        .futureCall(PullRequest.newBuilder()
                                .setSubscription(name)
                                .setMaxMessages(MAX_MESSAGES)
                                .build());
            }
            collect(wait);
            if (unread.isEmpty() && topicIsDeleted) {
                throw new OutboxException("The topic of " + name
                        + " was deleted, so it gets no more messages, even from a new topic of that name");
            }
        }
        ReceivedMessage message = unread.poll();
        if (message == null) {
            return null;
        }
        handedOver.add(message.getAckId());
        return PubSubFormat.read(message.getMessage());
    }

    /** A pull that has no answer by then goes on. */
    private void collect(Duration wait) throws InterruptedException {
        if (pull == null) {
            return;
        }
        try {
            for (ReceivedMessage message :
                    pull.get(wait.toNanos(), TimeUnit.NANOSECONDS).getReceivedMessagesList()) {
                held.add(message.getAckId());
                unread.add(message);
            }
        } catch (TimeoutException stillWaiting) {
            return;
        } catch (ExecutionException e) {
            // That is how a pull can end when there is nothing to give.
            if (!(e.getCause() instanceof DeadlineExceededException)) {
                throw new OutboxException("Pulling from " + name + " failed", e);
            }
        }
        pull = null;
    }

    @Override
    public void acknowledge() {
        for (List<String> ids : Lists.partition(handedOver, MAX_MESSAGES)) {
            client.subscriptions.acknowledge(name, ids);
            ids.forEach(held::remove);
        }
        handedOver.clear();
    }

    @Override
    public DestinationReport inspect() throws InterruptedException {
        collect(Duration.ZERO);
        try {
            setDeadline(HOLD_SECONDS).get();
        } catch (ExecutionException e) {
            throw new OutboxException("Extending the deadlines in " + name + " failed", e);
        }
        // This also notices a connection that has frozen, which to a pull looks like an empty subscription.
        if (System.nanoTime() - lookedAt > LOOK_INTERVAL.toNanos()) {
            look();
        }
        return DestinationReport.NOTHING_KNOWN;
    }

    private ApiFuture<List<Empty>> setDeadline(int seconds) {
        return ApiFutures.allAsList(Lists.partition(List.copyOf(held), MAX_MESSAGES).stream()
                .map(ids -> client.subscriptions
                        .modifyAckDeadlineCallable()
                        .futureCall(ModifyAckDeadlineRequest.newBuilder()
                                .setSubscription(name)
                                .addAllAckIds(ids)
                                .setAckDeadlineSeconds(seconds)
                                .build()))
                .toList());
    }

    /** Hands back what it holds, so that the next node need not wait for the deadlines. */
    @Override
    public void close() {
        try {
            setDeadline(0).get(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            System.getLogger(PubSubSubscription.class.getName())
                    .log(Level.DEBUG, "Messages are left to come again at their deadlines", e);
        } finally {
            client.close();
        }
    }
}
