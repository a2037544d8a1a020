package org.eeoutbox.internal.rabbitmq;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.Return;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.eeoutbox.Envelope;
import org.eeoutbox.OutboxException;
import org.eeoutbox.spi.BrokerConnection;
import org.eeoutbox.spi.DestinationReport;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.spi.SendResult;
import org.eeoutbox.spi.Target;
import org.jspecify.annotations.Nullable;

/**
 * One channel with publisher confirms.
 *
 * <p>RabbitMQ confirms a persistent message once every durable queue has it on disk, or a majority of a quorum queue's
 * members. It also confirms a message that no queue took, but returns a mandatory one first.
 */
final class RabbitConnection implements BrokerConnection {
    private static final int CLOSE_MILLIS = 500;

    private final Connection connection;
    private final Channel channel;
    private final String virtualHost;
    private final RabbitQueues queues;
    private final ConcurrentNavigableMap<Long, CompletableFuture<SendResult>> unconfirmed =
            new ConcurrentSkipListMap<>();
    private final Map<String, CompletableFuture<SendResult>> bySequence = new ConcurrentHashMap<>();
    private volatile @Nullable Socket socket;
    private volatile @Nullable SendResult blocked;
    private volatile boolean sending;
    private volatile boolean spoilt;

    RabbitConnection(ConnectionFactory shared, RabbitQueues queues) throws IOException, TimeoutException {
        this.queues = queues;
        ConnectionFactory factory = shared.clone();
        factory.setSocketConfigurator(shared.getSocketConfigurator().andThen(opened -> socket = opened));
        virtualHost = factory.getVirtualHost();
        connection = factory.newConnection("ee-outbox");
        try {
            channel = connection.createChannel();
            channel.confirmSelect();
        } catch (IOException | RuntimeException e) {
            connection.abort(CLOSE_MILLIS);
            throw e;
        }
        channel.addReturnListener(this::returned);
        channel.addConfirmListener(
                (tag, earlierToo) -> answer(tag, earlierToo, new SendResult.Accepted()),
                (tag, earlierToo) -> answer(
                        tag,
                        earlierToo,
                        unavailable("RabbitMQ did not take the message; its queue is full or has failed", true)));
        channel.addShutdownListener(cause -> answerAll(classify(cause)));
        // The connection is kept while blocked: RabbitMQ would not notice it closing, so new ones would pile up.
        connection.addBlockedListener(
                reason -> {
                    SendResult result = unavailable("RabbitMQ blocks publishers: " + reason, false);
                    blocked = result;
                    answerAll(result);
                },
                () -> blocked = null);
    }

    @Override
    public SendResult send(Target target, List<Outgoing> messages, BooleanSupplier inTime) {
        var answers = new ArrayList<CompletableFuture<SendResult>>();
        bySequence.clear();
        sending = true;
        try {
            for (Outgoing message : messages) {
                var answer = new CompletableFuture<SendResult>();
                answers.add(answer);
                if (!publish(target, message.envelope(), answer)) {
                    break;
                }
            }
            return SendResult.of(
                    messages, answers.stream().map(CompletableFuture::join).toList());
        } finally {
            sending = false;
        }
    }

    /** Returns whether the channel takes more. Either way the answer will come. */
    private boolean publish(Target target, Envelope event, CompletableFuture<SendResult> answer) {
        AMQP.BasicProperties properties = RabbitFormat.properties(event);
        long tag = channel.getNextPublishSeqNo();
        unconfirmed.put(tag, answer);
        bySequence.put(RabbitFormat.sequence(properties), answer);
        SendResult refusal = blocked;
        if (refusal == null) {
            try {
                channel.basicPublish(
                        target.isTopic() ? target.name() : "",
                        target.isTopic() ? event.type() : target.name(),
                        !(target.isTopic() && target.mayDrop()),
                        properties,
                        event.payload().bytes());
                return true;
            } catch (IOException | RuntimeException e) {
                // The client has counted the message, and the broker may not have.
                spoilt = true;
                refusal = classify(e);
            }
        }
        answer(tag, false, refusal);
        return false;
    }

    private void returned(Return message) {
        String reason = message.getExchange().isEmpty()
                ? "RabbitMQ has no queue " + message.getRoutingKey()
                : "RabbitMQ's exchange %s has no queue bound for the type %s"
                        .formatted(message.getExchange(), message.getRoutingKey());
        CompletableFuture<SendResult> answer = bySequence.get(RabbitFormat.sequence(message.getProperties()));
        if (answer != null) {
            answer.complete(unavailable(reason, false));
        }
    }

    private void answer(long tag, boolean earlierToo, SendResult result) {
        unconfirmed.subMap(earlierToo ? 0 : tag, true, tag, true).forEach((each, answer) -> {
            unconfirmed.remove(each);
            answer.complete(result);
        });
    }

    private void answerAll(SendResult result) {
        answer(Long.MAX_VALUE, true, result);
    }

    /** The broker closes the channel on a message that is too large; the client refuses a property that is. */
    private static SendResult classify(Exception error) {
        boolean refused = error instanceof IllegalArgumentException
                || (error instanceof ShutdownSignalException signal
                        && signal.getReason() instanceof AMQP.Channel.Close close
                        && close.getReplyCode() == AMQP.PRECONDITION_FAILED);
        return refused ? new SendResult.Failed(error) : new SendResult.Unavailable(error, false);
    }

    private static SendResult unavailable(String reason, boolean trySmaller) {
        return new SendResult.Unavailable(new OutboxException(reason), trySmaller);
    }

    // A blocked connection gets no answers, and an exchange does not tell its queues.
    @Override
    public DestinationReport inspect(Target target) throws IOException {
        return blocked != null || target.isTopic()
                ? DestinationReport.NOTHING_KNOWN
                : queues.inspect(connection, target.name());
    }

    // Each virtual host has queues of its own.
    @Override
    public Optional<String> brokerId() {
        return Optional.ofNullable(connection.getServerProperties().get("cluster_name"))
                .map(cluster -> cluster + " " + virtualHost);
    }

    @Override
    public boolean isOpen() {
        return !spoilt && channel.isOpen();
    }

    @Override
    public void close() {
        // An orderly close would wait for a write that is stuck, and so would TLS without the linger.
        if (sending || blocked != null) {
            try (Socket cut = requireNonNull(socket)) {
                cut.setSoLinger(true, 0);
            } catch (IOException alreadyClosed) {
                spoilt = true;
            }
        }
        connection.abort(CLOSE_MILLIS);
        answerAll(unavailable("The connection to RabbitMQ was closed", false));
    }
}
