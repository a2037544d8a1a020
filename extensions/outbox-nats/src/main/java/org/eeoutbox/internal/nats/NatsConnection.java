package org.eeoutbox.internal.nats;

import static java.util.Objects.requireNonNull;

import io.nats.client.Connection;
import io.nats.client.JetStream;
import io.nats.client.JetStreamApiException;
import io.nats.client.api.PublishAck;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.Failure;
import org.eeoutbox.spi.BrokerConnection;
import org.eeoutbox.spi.DestinationReport;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.spi.SendResult;
import org.eeoutbox.spi.Target;
import org.jspecify.annotations.Nullable;

/** One connection, whose messages count as stored once their stream has acknowledged them. */
final class NatsConnection implements BrokerConnection {
    /** JetStream's codes for a message, or headers, that are too large. Any other is not the message's fault. */
    private static final Set<Integer> TOO_LARGE = Set.of(10054, 10097);

    private static final int MAX_CAUSES = 10;

    private final Connection connection;
    private final JetStream stream;
    private volatile List<CompletableFuture<SendResult>> awaited = List.of();
    private volatile boolean closed;

    NatsConnection(Connection connection) throws IOException {
        this.connection = connection;
        stream = connection.jetStream();
    }

    @Override
    public SendResult send(Target target, List<Outgoing> messages, BooleanSupplier inTime) {
        var answers = new ArrayList<CompletableFuture<SendResult>>();
        for (Outgoing message : messages) {
            try {
                answers.add(stream.publishAsync(NatsFormat.message(target.name(), message))
                        .handle(NatsConnection::classify));
            } catch (IllegalArgumentException | IllegalStateException e) {
                // The client refuses what is over the server's max_payload.
                boolean refused = String.valueOf(e.getMessage()).contains("payload size");
                answers.add(CompletableFuture.completedFuture(
                        refused ? new SendResult.Failed(e) : new SendResult.Unavailable(e, false)));
                break;
            }
        }
        awaited = answers;
        if (closed) {
            giveUp();
        }
        List<SendResult> results = answers.stream().map(CompletableFuture::join).toList();
        if (results.size() == messages.size() && results.stream().allMatch(SendResult.Duplicate.class::isInstance)) {
            return new SendResult.Duplicate();
        }
        return SendResult.of(
                messages,
                results.stream()
                        .map(result -> result instanceof SendResult.Duplicate ? new SendResult.Accepted() : result)
                        .toList());
    }

    private static SendResult classify(@Nullable PublishAck stored, @Nullable Throwable error) {
        if (error == null) {
            return requireNonNull(stored).isDuplicate() ? new SendResult.Duplicate() : new SendResult.Accepted();
        }
        return Failure.causes(error)
                .limit(MAX_CAUSES)
                .filter(JetStreamApiException.class::isInstance)
                .map(JetStreamApiException.class::cast)
                .findFirst()
                .<SendResult>map(refusal -> TOO_LARGE.contains(refusal.getApiErrorCode())
                        ? new SendResult.Failed(refusal)
                        : new SendResult.Unavailable(refusal, true))
                .orElseGet(() -> new SendResult.Unavailable(
                        new OutboxException("No stream of NATS has acknowledged the message", error), true));
    }

    @Override
    public DestinationReport inspect(Target target) throws IOException, JetStreamApiException {
        return NatsStreams.inspect(connection, target.name());
    }

    @Override
    public boolean isOpen() {
        return !closed && connection.getStatus() == Connection.Status.CONNECTED;
    }

    @Override
    public void close() {
        closed = true;
        giveUp();
        close(connection);
    }

    private void giveUp() {
        var result = new SendResult.Unavailable(new OutboxException("The connection to NATS was closed"), false);
        awaited.forEach(answer -> answer.complete(result));
    }

    static void close(Connection connection) {
        try {
            connection.close();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
