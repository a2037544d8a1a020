package org.eeoutbox.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.eeoutbox.Envelope;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.wire.Wire;
import org.eeoutbox.spi.Attributes;
import org.eeoutbox.spi.BrokerConnection;
import org.eeoutbox.spi.DestinationReport;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.spi.SendResult;
import org.eeoutbox.spi.Target;
import org.jspecify.annotations.Nullable;

/**
 * One idempotent producer, whose records count as stored once all in-sync replicas have them.
 *
 * <p>It uses no transactions: consumers read aborted records by default, so a rollback would hide nothing.
 *
 * <p>With one request in flight, a partition's next batch is sent only after the callbacks of the one before. A callback that
 * hears of a failure closes the producer, which then sends nothing more. So no record passes a refused one.
 */
final class KafkaConnection implements BrokerConnection {
    private final KafkaProducer<byte[], byte[]> producer;
    private final KafkaQuestions questions;
    private volatile boolean spoilt;

    KafkaConnection(Map<String, Object> config) {
        producer = new KafkaProducer<>(config);
        try {
            questions = new KafkaQuestions(config);
        } catch (RuntimeException e) {
            producer.close(Duration.ZERO);
            throw e;
        }
    }

    @Override
    public Optional<String> brokerId() throws InterruptedException {
        return questions.clusterId();
    }

    @Override
    public DestinationReport inspect(Target target) throws InterruptedException {
        return questions.inspect(target.name());
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callback has the result.
    public SendResult send(Target target, List<Outgoing> messages, BooleanSupplier inTime) {
        // Waits once for a topic that is missing, and not once for each record.
        try {
            producer.partitionsFor(target.name());
        } catch (RetriableException e) {
            return new SendResult.Unavailable(
                    new OutboxException("Kafka cannot be reached, or has no topic " + target.name(), e), false);
        }
        var answers = new ArrayList<CompletableFuture<SendResult>>();
        Thread caller = Thread.currentThread();
        for (Outgoing message : messages) {
            var answer = new CompletableFuture<SendResult>();
            answers.add(answer);
            try {
                producer.send(record(target, message), (stored, error) -> {
                    // On the caller's thread it is a record that never entered a batch, and the loop ends at it.
                    if (error != null && !caller.equals(Thread.currentThread())) {
                        spoilt = true;
                        producer.close(Duration.ZERO);
                    }
                    answer.complete(classify(error));
                });
            } catch (IllegalStateException | KafkaException closed) {
                answer.complete(classify(closed));
            }
            if (answer.isDone() && !(answer.join() instanceof SendResult.Accepted)) {
                break;
            }
        }
        producer.flush();
        return SendResult.of(
                messages, answers.stream().map(CompletableFuture::join).toList());
    }

    /** The timestamp is left to the producer, since retention goes by it. */
    private static ProducerRecord<byte[], byte[]> record(Target target, Outgoing message) {
        Outgoing.Bare bare = message.bare();
        if (bare == null) {
            return cloudEvent(target, message.envelope());
        }
        var record = new ProducerRecord<>(
                target.name(),
                bytes(bare.key()),
                bare.hasBody() ? message.envelope().payload().bytes() : null);
        bare.headers().forEach((name, value) -> record.headers().add(name, bytes(value)));
        return record;
    }

    private static byte @Nullable [] bytes(@Nullable String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }

    /** In the binding's binary mode. */
    private static ProducerRecord<byte[], byte[]> cloudEvent(Target target, Envelope event) {
        var record = new ProducerRecord<>(
                target.name(), bytes(event.key()), event.payload().bytes());
        Attributes.allHeaders(event)
                .forEach((name, value) ->
                        record.headers().add(name, value.toString().getBytes(UTF_8)));
        Attributes.of(
                event,
                (name, value) -> record.headers()
                        .add(
                                name.equals(Wire.CONTENT_TYPE) ? "content-type" : Wire.KAFKA_PREFIX + name,
                                value.getBytes(UTF_8)));
        return record;
    }

    private SendResult classify(@Nullable Exception error) {
        if (error == null) {
            return new SendResult.Accepted();
        }
        if (error instanceof RecordTooLargeException
                || error instanceof RecordBatchTooLargeException
                || error instanceof InvalidRecordException) {
            return new SendResult.Failed(error);
        }
        // After some errors a producer refuses every send.
        if (!(error instanceof RetriableException)) {
            spoilt = true;
        }
        return new SendResult.Unavailable(error, error instanceof RetriableException);
    }

    @Override
    public boolean isOpen() {
        return !spoilt;
    }

    @Override
    public void close() {
        spoilt = true;
        producer.close(Duration.ZERO);
        questions.close();
    }
}
