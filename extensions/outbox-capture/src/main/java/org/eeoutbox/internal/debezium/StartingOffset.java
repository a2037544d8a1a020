package org.eeoutbox.internal.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.connect.runtime.WorkerConfig;
import org.apache.kafka.connect.storage.MemoryOffsetBackingStore;

/** Gives the engine the offset that is stored with the log. What the engine stores lasts for one run, and is what it confirms to the database. */
public final class StartingOffset extends MemoryOffsetBackingStore {
    static final String SETTING = "outbox.starting.offset";

    private String offset = "";

    public StartingOffset() {}

    @Override
    public void configure(WorkerConfig config) {
        offset = String.valueOf(config.originals().get(SETTING));
    }

    @Override
    public Future<Map<ByteBuffer, ByteBuffer>> get(Collection<ByteBuffer> partitions) {
        return executor.submit(() -> partitions.stream()
                .collect(Collectors.toMap(
                        Function.identity(),
                        partition -> data.getOrDefault(partition, ByteBuffer.wrap(offset.getBytes(UTF_8))))));
    }

    @Override
    public Set<Map<String, Object>> connectorPartitions(String connector) {
        return Set.of();
    }
}
