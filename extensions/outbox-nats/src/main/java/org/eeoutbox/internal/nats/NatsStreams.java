package org.eeoutbox.internal.nats;

import io.nats.client.Connection;
import io.nats.client.JetStreamApiException;
import io.nats.client.api.DiscardPolicy;
import io.nats.client.api.RetentionPolicy;
import io.nats.client.api.StorageType;
import io.nats.client.api.StreamConfiguration;
import io.nats.client.api.StreamInfo;
import java.io.IOException;
import java.util.List;
import org.eeoutbox.OutboxException;
import org.eeoutbox.spi.DestinationReport;
import org.jspecify.annotations.Nullable;

/** What JetStream tells of the stream that stores a subject. */
final class NatsStreams {
    private NatsStreams() {}

    static StreamInfo of(Connection connection, String subject) throws IOException, JetStreamApiException {
        List<StreamInfo> streams = connection.jetStreamManagement().getStreams(subject);
        if (streams.size() != 1) {
            throw new OutboxException("NATS has " + (streams.isEmpty() ? "no stream" : "several streams")
                    + " for the subject " + subject);
        }
        return streams.get(0);
    }

    static DestinationReport inspect(Connection connection, String subject) throws IOException, JetStreamApiException {
        StreamInfo stream = of(connection, subject);
        String flaw = flaw(stream.getConfiguration(), stream.getStreamState().getConsumerCount());
        return flaw == null
                ? DestinationReport.NOTHING_KNOWN
                : DestinationReport.flawed(
                        "the stream " + stream.getConfiguration().getName() + " " + flaw);
    }

    private static @Nullable String flaw(StreamConfiguration stream, long consumers) {
        if (stream.getStorageType() == StorageType.Memory) {
            return "is kept in memory";
        }
        if (stream.getRetentionPolicy() == RetentionPolicy.Interest && consumers == 0) {
            return "keeps messages only for its consumers, and has none";
        }
        if (stream.getMaxMsgsPerSubject() > 0 && !stream.isDiscardNewPerSubject()) {
            return "keeps only the last messages of each subject";
        }
        // A log's limits are its retention, as in Kafka. In any other stream, what is there has not been consumed.
        boolean limited = stream.getMaxMsgs() > 0 || stream.getMaxBytes() > 0;
        return limited
                        && stream.getRetentionPolicy() != RetentionPolicy.Limits
                        && stream.getDiscardPolicy() == DiscardPolicy.Old
                ? "drops its oldest messages when it is full"
                : null;
    }
}
