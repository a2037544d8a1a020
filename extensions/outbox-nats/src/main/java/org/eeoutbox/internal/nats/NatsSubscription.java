package org.eeoutbox.internal.nats;

import static java.util.Objects.requireNonNullElse;

import io.nats.client.Connection;
import io.nats.client.JetStreamApiException;
import io.nats.client.JetStreamSubscription;
import io.nats.client.Message;
import io.nats.client.PushSubscribeOptions;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.api.DeliverPolicy;
import io.nats.client.api.RetentionPolicy;
import io.nats.client.api.StreamInfo;
import java.io.IOException;
import java.time.Duration;
import org.eeoutbox.OutboxException;
import org.eeoutbox.spi.DestinationReport;
import org.eeoutbox.spi.Incoming;
import org.eeoutbox.spi.Source;
import org.eeoutbox.spi.Subscription;
import org.jspecify.annotations.Nullable;

/**
 * Reads a subject in its stream's order, without a durable consumer, which would redeliver out of order. Its place is stored
 * with the events, so none is taken twice.
 *
 * <p>Its position is what identifies the stream, followed by the last sequence that it has dealt with.
 */
final class NatsSubscription implements Subscription {
    private static final int NO_MESSAGE = 10037;

    private final Connection connection;
    private final String subject;
    private final String name;
    private final String identity;
    private final JetStreamSubscription messages;
    private long through;

    private long unread;

    NatsSubscription(Connection connection, Source source) throws IOException, JetStreamApiException {
        this.connection = connection;
        subject = source.name();
        StreamInfo stream = NatsStreams.of(connection, subject);
        name = stream.getConfiguration().getName();
        identity = identify(stream);
        if (stream.getConfiguration().getRetentionPolicy() != RetentionPolicy.Limits) {
            throw new OutboxException(
                    "A receiver needs a stream with the retention limits, since it acknowledges nothing, but " + name
                            + " has " + stream.getConfiguration().getRetentionPolicy());
        }
        // A stream that was made anew, or has lost its end, uses sequences again. It is read whole, and the inbox skips
        // the repeats.
        String[] stored = requireNonNullElse(source.position(), "").split(" ", -1);
        boolean continues = stored[0].equals(identity)
                && Long.parseLong(stored[1]) <= stream.getStreamState().getLastSequence();
        through = continues
                ? Long.parseLong(stored[1])
                : Math.max(0, stream.getStreamState().getFirstSequence() - 1);
        requireNoneRemoved(stream);
        messages = connection
                .jetStream()
                .subscribe(
                        subject,
                        PushSubscribeOptions.builder().stream(name)
                                .ordered(true)
                                .configuration(ConsumerConfiguration.builder()
                                        .deliverPolicy(DeliverPolicy.ByStartSequence)
                                        .startSequence(through + 1)
                                        .build())
                                .build());
    }

    private static String identify(StreamInfo stream) {
        return stream.getConfiguration().getName() + "@"
                + stream.getCreateTime().toInstant();
    }

    private void requireNoneRemoved(StreamInfo stream) {
        if (stream.getStreamState().getFirstSequence() > through + 1) {
            throw new OutboxException("NATS has removed messages of the stream " + name
                    + " that were not read. To go on with the earliest that it has, give the receiver another name");
        }
    }

    @Override
    public @Nullable Incoming next(Duration wait) throws InterruptedException, IOException, JetStreamApiException {
        // With 0 it would wait for ever.
        Message message = messages.nextMessage(Math.max(1, wait.toMillis()));
        if (message == null) {
            if (connection.getStatus() != Connection.Status.CONNECTED) {
                throw new OutboxException("The connection to NATS was lost");
            }
            return null;
        }
        long sequence = message.metaData().streamSequence();
        // Most jumps are over other subjects' messages. In one over its own, fewer are left than it was told would be.
        if (sequence > through + 1 && (unread == 0 || message.metaData().pendingCount() != unread - 1)) {
            requireNoneRemoved(look());
        }
        through = Math.max(through, sequence);
        unread = message.metaData().pendingCount();
        return NatsFormat.read(message, identity + "/" + sequence);
    }

    @Override
    public String position() {
        return identity + " " + through;
    }

    private StreamInfo look() throws IOException, JetStreamApiException {
        StreamInfo stream = connection.jetStreamManagement().getStreamInfo(name);
        if (!identify(stream).equals(identity)) {
            throw new OutboxException("The stream " + name + " has been made anew");
        }
        return stream;
    }

    @Override
    public DestinationReport inspect() throws IOException, JetStreamApiException {
        StreamInfo stream = look();
        if (unread == 0) {
            requireNoneRemoved(stream);
            // Past other subjects' messages, which retention could otherwise remove from under the stored position.
            if (stream.getStreamState().getLastSequence() > through && isCaughtUp()) {
                through = stream.getStreamState().getLastSequence();
            }
        }
        return DestinationReport.ofQueue(unread, 1);
    }

    private boolean isCaughtUp() throws IOException, JetStreamApiException {
        try {
            connection.jetStreamManagement().getNextMessage(name, through + 1, subject);
            return false;
        } catch (JetStreamApiException e) {
            if (e.getApiErrorCode() != NO_MESSAGE) {
                throw e;
            }
            return true;
        }
    }

    @Override
    public void close() {
        NatsConnection.close(connection);
    }
}
