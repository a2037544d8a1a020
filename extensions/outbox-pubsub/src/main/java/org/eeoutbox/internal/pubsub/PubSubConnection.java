package org.eeoutbox.internal.pubsub;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;

import com.google.api.core.ApiFuture;
import com.google.api.core.ApiFutures;
import com.google.api.gax.rpc.DeadlineExceededException;
import com.google.api.gax.rpc.InvalidArgumentException;
import com.google.api.gax.rpc.ResourceExhaustedException;
import com.google.pubsub.v1.PubsubMessage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import org.eeoutbox.OutboxException;
import org.eeoutbox.spi.BrokerConnection;
import org.eeoutbox.spi.DestinationReport;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.spi.SendResult;
import org.eeoutbox.spi.Target;

/** Publishes all keys at once, and each key's requests one after the other, up to the first that fails. */
final class PubSubConnection implements BrokerConnection {
    private static final SendResult ACCEPTED = new SendResult.Accepted();

    private final PubSubClient client;

    PubSubConnection(PubSubClient client) {
        this.client = client;
        client.reach();
    }

    @Override
    public SendResult send(Target target, List<Outgoing> messages, BooleanSupplier inTime)
            throws InterruptedException, ExecutionException {
        List<PubsubMessage> formatted = messages.stream()
                .map(message -> PubSubFormat.message(message.envelope(), isOrdered(target)))
                .toList();
        ApiFuture<SendResult> nothingBefore = ApiFutures.immediateFuture(ACCEPTED);
        var answers = new ArrayList<>(Collections.nCopies(messages.size(), nothingBefore));
        for (List<PubSubRequest> ofKey : PubSubRequest.byKey(client.url.topic(target.name()), formatted)) {
            ApiFuture<SendResult> answer = nothingBefore;
            for (PubSubRequest request : ofKey) {
                answer = ApiFutures.transformAsync(
                        answer,
                        before -> before instanceof SendResult.Accepted
                                ? publish(target, request, inTime)
                                : ApiFutures.immediateFuture(before),
                        directExecutor());
                for (int index : request.indexes()) {
                    answers.set(index, answer);
                }
            }
        }
        return SendResult.of(messages, ApiFutures.allAsList(answers).get());
    }

    private static boolean isOrdered(Target target) {
        return !target.groupBy().isEmpty();
    }

    private ApiFuture<SendResult> publish(Target target, PubSubRequest request, BooleanSupplier inTime) {
        if (!inTime.getAsBoolean()) {
            return ApiFutures.immediateFuture(
                    new SendResult.Unavailable(new OutboxException("The send was given up"), true));
        }
        // Far over the limit, gRPC refuses it with the code of a spent quota, and the topic would stall for ever.
        if (request.isTooLarge()) {
            return ApiFutures.immediateFuture(new SendResult.Failed(new OutboxException(
                    "The message is over Pub/Sub's limit of " + PubSubRequest.MAX_BYTES + " bytes")));
        }
        ApiFuture<SendResult> stored = ApiFutures.transform(
                client.topics.publishCallable().futureCall(request.build()), ids -> ACCEPTED, directExecutor());
        return ApiFutures.catching(stored, Throwable.class, error -> classify(target, error), directExecutor());
    }

    private static SendResult classify(Target target, Throwable error) {
        if (error instanceof InvalidArgumentException) {
            return new SendResult.Failed(error);
        }
        return new SendResult.Unavailable(
                new OutboxException("Publishing to the Pub/Sub topic " + target.name() + " failed", error),
                error instanceof ResourceExhaustedException || error instanceof DeadlineExceededException);
    }

    @Override
    public DestinationReport inspect(Target target) {
        return PubSubTopics.inspect(client, target.name(), isOrdered(target));
    }

    @Override
    public boolean isOpen() {
        return client.isOpen();
    }

    @Override
    public void close() {
        client.close();
    }
}
