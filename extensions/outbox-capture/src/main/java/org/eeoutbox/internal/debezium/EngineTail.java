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
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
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

    /** In bytes. It lets the engine go on while a batch is appended. */
    private static final int READ_AHEAD = 4 << 20;

    /** About what a row takes beside its body. */
    private static final int OVERHEAD = 1024;

    private final DatabaseLog log;
    private final Router router;
    private final Engine engine;
    private final BlockingQueue<Batch> batches = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(READ_AHEAD);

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

    private record Batch(List<Step> steps, int size) {}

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
        long size = 0;
        for (ChangeEvent<SourceRecord, SourceRecord> change : changes) {
            SourceRecord record = change.value();
            CapturedRow row = advance(record) ? router.route(record) : null;
            // Only the last keeps the engine's record.
            boolean confirms = steps.size() == changes.size() - 1 && log.needsAcknowledging(record.sourceOffset());
            steps.add(new Step(row, read, confirms ? new Receipt(change, committer) : null));
            size += OVERHEAD + (row == null || row.body() == null ? 0 : row.body().length);
        }
        if (!steps.isEmpty()) {
            var whole = new Batch(steps, (int) Math.min(size, READ_AHEAD));
            room.acquire(whole.size());
            batches.add(whole);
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
            Batch next = batches.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
            if (next == null) {
                requireAlive();
                return null;
            }
            room.release(next.size());
            batch = next.steps().iterator();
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
