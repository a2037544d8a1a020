package org.eeoutbox.internal.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eeoutbox.OutboxException;
import org.eeoutbox.spi.DestinationReport;
import org.jspecify.annotations.Nullable;

/**
 * What one RabbitMQ tells of its queues.
 *
 * <p>The protocol has no question for a queue's properties. But the refusal of a declaration names the first that differs,
 * and a declaration with an invalid argument is always refused, so it creates nothing.
 */
final class RabbitQueues {
    /** The broker logs each refusal, so a queue that was found sound is not asked about again before this. */
    private static final Duration SOUND_FOR = Duration.ofHours(1);

    private static final Pattern DIFFERENCE =
            Pattern.compile("inequivalent arg '([\\w-]+)'.* current is (?:the value )?'?([\\w-]+)");

    private final Map<String, Long> soundAt = new ConcurrentHashMap<>();

    private record Difference(String name, String value) {}

    DestinationReport inspect(Connection connection, String queue) throws IOException {
        AMQP.Queue.DeclareOk found;
        Channel channel = connection.createChannel();
        try {
            found = channel.queueDeclarePassive(queue);
        } catch (IOException e) {
            soundAt.remove(queue);
            return switch (refusal(e).getReplyCode()) {
                case AMQP.NOT_FOUND -> throw new OutboxException("RabbitMQ has no queue " + queue);
                case AMQP.RESOURCE_LOCKED -> flawed(queue, "is exclusive, and ends with its connection");
                default -> DestinationReport.NOTHING_KNOWN;
            };
        } finally {
            channel.abort();
        }
        long now = System.nanoTime();
        soundAt.values().removeIf(at -> now - at > SOUND_FOR.toNanos());
        String flaw = soundAt.containsKey(queue) ? null : flaw(connection, queue);
        if (flaw != null) {
            return flawed(queue, flaw);
        }
        soundAt.putIfAbsent(queue, now);
        return DestinationReport.ofQueue(found.getMessageCount(), found.getConsumerCount());
    }

    private static DestinationReport flawed(String queue, String flaw) {
        return DestinationReport.flawed("the queue " + queue + " " + flaw);
    }

    private static @Nullable String flaw(Connection connection, String queue) throws IOException {
        var arguments = new HashMap<String, Object>(Map.of("x-overflow", "asked-by-ee-outbox"));
        Difference first = difference(connection, queue, arguments);
        while (first.name().startsWith("x-max-length") && !arguments.containsKey(first.name())) {
            arguments.put(first.name(), Long.valueOf(first.value()));
            first = difference(connection, queue, arguments);
        }
        return switch (first.name()) {
            case "durable" -> "is not durable";
            case "auto_delete" -> "is deleted with its messages once it has no consumer";
            case "x-expires" -> "is deleted with its messages once it has been unused for a while";
            case "x-overflow" ->
                arguments.size() > 1 && !first.value().startsWith("reject-publish")
                        ? "drops its oldest messages when it is full"
                        : null;
            default -> null;
        };
    }

    /** It has no name if the user may not configure the queue. */
    private static Difference difference(Connection connection, String queue, Map<String, Object> arguments)
            throws IOException {
        Channel channel = connection.createChannel();
        try {
            channel.queueDeclare(queue, true, false, false, arguments);
            return new Difference("", "");
        } catch (IOException e) {
            Matcher named = DIFFERENCE.matcher(refusal(e).getReplyText());
            return named.find() ? new Difference(named.group(1), named.group(2)) : new Difference("", "");
        } finally {
            channel.abort();
        }
    }

    /** Throws the error again unless it has closed only the channel. */
    private static AMQP.Channel.Close refusal(IOException error) throws IOException {
        if (error.getCause() instanceof ShutdownSignalException signal
                && signal.getReason() instanceof AMQP.Channel.Close close) {
            return close;
        }
        throw error;
    }
}
