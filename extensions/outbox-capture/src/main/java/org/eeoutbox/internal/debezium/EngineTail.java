package org.eeoutbox.internal.debezium;

import io.debezium.data.Envelope;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine.RecordCommitter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.tail.CapturedRow;
import org.eeoutbox.internal.tail.Tail;
import org.jspecify.annotations.Nullable;

/** Hands the engine's rows, each with its position, from the engine's thread to the one that appends them. */
final class EngineTail implements Tail {
    private static final Duration CHECK_EVERY = Duration.ofSeconds(5);

    /** The engine gives a sign of life every second or two. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final DatabaseLog log;
    private final Router router;
    private final Engine engine;
    private final BlockingQueue<List<Step>> batches = new ArrayBlockingQueue<>(2);

    // The engine's thread has these.
    private Position read;
    private long alreadyLogged;

    // The appending thread has these.
    private Iterator<Step> batch = Collections.emptyIterator();
    private Position taken;
    private @Nullable Receipt receipt;
    private boolean answered;
    private long checkedAt = System.nanoTime();
    private long heardAt = checkedAt;

    /** Without a row, it only moves the position. */
    private record Step(
            @Nullable CapturedRow row,
            Position position,
            @Nullable Receipt receipt) {}

    private record Receipt(
            ChangeEvent<SourceRecord, SourceRecord> change,
            RecordCommitter<ChangeEvent<SourceRecord, SourceRecord>> committer) {}

    EngineTail(String name, DatabaseLog log, Map<String, String> given, Position start) throws Exception {
        this.log = log;
        read = start;
        taken = start;
        alreadyLogged = start.rows();
        router = new Router(log, given);
        engine = new Engine(name, log.connector(start.offset()), start, this::handOver);
    }

    private void handOver(
            List<ChangeEvent<SourceRecord, SourceRecord>> changes,
            RecordCommitter<ChangeEvent<SourceRecord, SourceRecord>> committer)
            throws InterruptedException {
        var steps = new ArrayList<Step>(changes.size());
        for (ChangeEvent<SourceRecord, SourceRecord> change : changes) {
            SourceRecord record = change.value();
            CapturedRow row = advance(record) ? router.route(record) : null;
            steps.add(new Step(
                    row, read, log.needsAcknowledging(record.sourceOffset()) ? new Receipt(change, committer) : null));
        }
        if (!steps.isEmpty()) {
            batches.put(steps);
        }
    }

    /** Returns whether the record is a row that the log lacks. */
    private boolean advance(SourceRecord record) {
        boolean isRow = record.value() instanceof Struct change
                && Envelope.isEnvelopeSchema(change.schema())
                && "c".equals(change.get("op"));
        Map<String, Object> offset = log.restartPoint(record, read.offset());
        boolean moved = !offset.equals(read.offset());
        if (alreadyLogged > 0) {
            if (moved) {
                throw DatabaseLog.lostPlace("the database's log no longer has the transaction that it was reading");
            }
            alreadyLogged -= isRow ? 1 : 0;
            return false;
        }
        read = new Position(offset, (moved ? 0 : read.rows()) + (isRow && !log.isExact() ? 1 : 0));
        return isRow;
    }

    @Override
    public @Nullable CapturedRow next(Duration wait) throws InterruptedException {
        if (!batch.hasNext()) {
            List<Step> steps = batches.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
            if (steps == null) {
                requireAlive();
                return null;
            }
            batch = steps.iterator();
            answered = true;
            heardAt = System.nanoTime();
        }
        while (batch.hasNext()) {
            Step step = batch.next();
            taken = step.position();
            receipt = step.receipt() == null ? receipt : step.receipt();
            if (step.row() != null) {
                return step.row();
            }
        }
        return null;
    }

    private void requireAlive() {
        engine.requireRunning();
        if (System.nanoTime() - heardAt > PATIENCE.toNanos()) {
            throw new OutboxException("The database has given no sign of life for " + PATIENCE.toSeconds() + " s");
        }
    }

    @Override
    public String position() {
        return taken.toString();
    }

    @Override
    public boolean hasAnswered() {
        return answered;
    }

    @Override
    public void acknowledge() throws InterruptedException {
        Receipt last = receipt;
        receipt = null;
        if (last != null) {
            last.committer().markProcessed(last.change());
            last.committer().markBatchFinished();
        }
    }

    @Override
    public void inspect() throws Exception {
        if (System.nanoTime() - checkedAt > CHECK_EVERY.toNanos()) {
            log.watch(taken.offset());
            checkedAt = System.nanoTime();
        }
    }

    @Override
    public void close() {
        engine.stop();
    }
}
