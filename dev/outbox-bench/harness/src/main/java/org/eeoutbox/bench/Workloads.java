package org.eeoutbox.bench;

import jakarta.jms.JMSException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.jms.client.ActiveMQSession;

/** Each workload starts and ends with the relay stopped and the queues empty, and is bounded in count and time. */
public final class Workloads {
    static final int PRODUCERS = 4;
    static final int CAP_SECONDS = 90;
    private static final int MAX_EVENTS = 1_000_000;
    private static final int PER_SECOND = 200;

    private static final Pattern VARIED = Pattern.compile("(live|drain)-(\\d+)-(events|bytes)");

    private final Env env;
    private final Contender contender;
    private final ExecutorService producers;
    private final ClientSession monitor;

    public interface Filler {
        void commit(List<Event> events) throws Exception;
    }

    public Workloads(Env env, Contender contender, ThreadFactory threads) throws JMSException {
        this.env = env;
        this.contender = contender;
        producers = Executors.newFixedThreadPool(PRODUCERS, threads);
        monitor = ((ActiveMQSession) env.connectionFactory().createConnection().createSession()).getCoreSession();
    }

    /** Runs one of those that every contender has. The size is a number of events or of seconds. */
    public Result run(String name, int size) throws Exception {
        contender.tuneFor(name);
        return switch (name) {
            case "warm" -> warmUp(size);
            case "drain" -> drain(size, Event.Shape.PLAIN, contender::publishAll);
            case "drain-broker" -> drainAfterOutage(size, contender::publishAll);
            case "live" -> live(size);
            case "unvacuumed" -> live(size, Event.Shape.PLAIN, 1);
            case "latency" -> latency(contender, PER_SECOND, size);
            case "effects" -> effects(contender, size);
            case "commits" -> commits(contender, size);
            default -> varied(name, size);
        };
    }

    /** As {@code live-10-events} for each transaction, or {@code drain-100-bytes} for each payload. */
    private Result varied(String name, int size) throws Exception {
        Matcher parts = VARIED.matcher(name);
        if (!parts.matches()) {
            throw new IllegalArgumentException("There is no workload " + name);
        }
        int number = Integer.parseInt(parts.group(2));
        boolean bytes = parts.group(3).equals("bytes");
        Event.Shape shape = bytes ? new Event.Shape(Event.Shape.PLAIN.keys(), 1, number) : Event.Shape.PLAIN;
        if (parts.group(1).equals("drain")) {
            return drain(size, shape, contender::publishAll);
        }
        env.settle(false);
        return live(size, shape, bytes ? 1 : number);
    }

    /** Runs all workloads until the JIT compiler is nearly idle, or for two minutes. On two cores it takes a server that long. */
    private Result warmUp(int backlog) throws Exception {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        long start = System.nanoTime();
        for (double busy = 1; busy > 0.1 && secondsSince(start) < 120; ) {
            long round = System.nanoTime();
            long compiled = compiler.getTotalCompilationTime();
            drain(backlog, Event.Shape.PLAIN, contender::publishAll);
            live(3);
            latency(contender, 2 * PER_SECOND, 6);
            busy = (compiler.getTotalCompilationTime() - compiled) / 1000.0 / secondsSince(round);
        }
        return Result.of(0, "after " + Math.round(secondsSince(start)) + " s");
    }

    public Result drain(int backlog, Event.Shape shape, Filler filler) throws Exception {
        fill(backlog, shape, filler);
        return time(backlog, shape, contender::startRelay);
    }

    /** No contender's wait for its next attempt is timed. */
    public Result drainAfterOutage(int backlog, Filler filler) throws Exception {
        contender.withoutBroker();
        fill(backlog, Event.Shape.PLAIN, filler);
        contender.awaitRest();
        return time(backlog, Event.Shape.PLAIN, contender::startRelay);
    }

    /** A key belongs to one thread, so that its commits are in the order of its ids. */
    public void fill(int backlog, Event.Shape shape, Filler filler) throws Exception {
        int threads = shape.keys() % PRODUCERS == 0 ? PRODUCERS : 1;
        int stride = threads * 250;
        // In step, so that the backlog is interleaved as live traffic would be.
        for (int from = 0; from < backlog; from += stride) {
            int end = Math.min(backlog, from + stride);
            inParallel(from, threads, first -> {
                filler.commit(IntStream.iterate(first, id -> id < end, id -> id + threads)
                        .mapToObj(shape::event)
                        .toList());
                return new BitSet();
            });
        }
    }

    /** Times from the start until the queues hold the backlog. The consumer attaches afterwards. */
    public Result time(int backlog, Event.Shape shape, Loop.Step start) throws Exception {
        env.settle(true);
        Cpu cpu = Cpu.now();
        long began = System.nanoTime();
        start.run();
        for (int topic = 0; topic < shape.topics(); topic++) {
            var queue = SimpleString.of(shape.queue(topic));
            while (monitor.queueQuery(queue).getMessageCount() < backlog / shape.topics()
                    && secondsSince(began) < CAP_SECONDS) {
                Thread.sleep(10);
            }
        }
        double rate = backlog / secondsSince(began);
        String usage = cpu.perEventSince(backlog);
        try (var receiver = new Receiver(env, shape, backlog)) {
            receiver.await(backlog);
            return receiver.checked(all(backlog), rate, 0, 0, usage);
        } finally {
            contender.stopRelay();
        }
    }

    private Result live(int seconds) throws Exception {
        env.settle(false);
        return live(seconds, Event.Shape.PLAIN, 1);
    }

    /** The rate counts until the last event is consumed, so a relay that falls behind pays for it. */
    private Result live(int seconds, Event.Shape shape, int together) throws Exception {
        contender.startRelay();
        try (var receiver = new Receiver(env, shape, MAX_EVENTS)) {
            Cpu cpu = Cpu.now();
            long start = System.nanoTime();
            BitSet committed = produce(contender, seconds, shape, together);
            int events = committed.cardinality();
            int behind = events - receiver.distinct();
            receiver.await(events);
            double rate = receiver.distinct() * 1e9 / (receiver.lastArrival() - start);
            return receiver.checked(committed, rate, 0, 0, behind + " behind at the end; " + cpu.perEventSince(events));
        } finally {
            contender.stopRelay();
        }
    }

    /** As {@link #live}, for a contender whose events go to a handler in its own application. */
    public Result effects(Contender through, int seconds) throws Exception {
        var effects = new Effects(env);
        effects.reset(false);
        through.startRelay();
        Cpu cpu = Cpu.now();
        long start = System.nanoTime();
        int events = produce(through, seconds).cardinality();
        effects.await(events);
        return effects.checked(events, events / secondsSince(start), cpu);
    }

    /** The producers alone, for transactions without an event. */
    public Result commits(Contender business, int seconds) throws Exception {
        env.settle(false);
        Cpu cpu = Cpu.now();
        long start = System.nanoTime();
        int commits = produce(business, seconds).cardinality();
        return Result.of(commits / secondsSince(start), cpu.perEventSince(commits));
    }

    /** One paced producer. Latency runs from the return of the commit to the consumer's callback. */
    public Result latency(Contender through, int perSecond, int seconds) throws Exception {
        int events = perSecond * seconds;
        long[] committedAt = new long[events];
        env.settle(false);
        contender.startRelay();
        try (var receiver = new Receiver(env, Event.Shape.PLAIN, events)) {
            Cpu cpu = Cpu.now();
            long start = System.nanoTime();
            for (int id = 0; id < events; id++) {
                long due = start + TimeUnit.SECONDS.toNanos(id) / perSecond;
                while (System.nanoTime() - due < 0) {
                    LockSupport.parkNanos(due - System.nanoTime());
                }
                through.publish(Event.Shape.PLAIN.event(id));
                committedAt[id] = System.nanoTime();
            }
            receiver.await(events);
            double[] millis = IntStream.range(0, events)
                    .mapToDouble(id -> (receiver.arrivedAt(id) - committedAt[id]) / 1e6)
                    .sorted()
                    .toArray();
            return receiver.checked(
                    all(events), perSecond, millis[events / 2], millis[events * 99 / 100], cpu.perEventSince(events));
        } finally {
            contender.stopRelay();
        }
    }

    private BitSet produce(Contender through, int seconds) throws Exception {
        return produce(through, seconds, Event.Shape.PLAIN, 1);
    }

    private BitSet produce(Contender through, int seconds, Event.Shape shape, int together) throws Exception {
        long start = System.nanoTime();
        int stride = PRODUCERS * together;
        return inParallel(0, PRODUCERS, first -> {
            var ids = new BitSet();
            for (int from = first; from + stride < MAX_EVENTS && secondsSince(start) < seconds; from += stride) {
                var events = new ArrayList<Event>(together);
                for (int id = from; id < from + stride; id += PRODUCERS) {
                    events.add(shape.event(id));
                    ids.set(id);
                }
                if (together == 1) {
                    through.publish(events.get(0));
                } else {
                    through.publishAll(events);
                }
            }
            return ids;
        });
    }

    private interface Producer {
        BitSet run(int firstId) throws Exception;
    }

    private BitSet inParallel(int from, int threads, Producer producer) throws Exception {
        var committed = new BitSet();
        for (Future<BitSet> ids : producers.invokeAll(IntStream.range(from, from + threads)
                .<Callable<BitSet>>mapToObj(first -> () -> producer.run(first))
                .toList())) {
            committed.or(ids.get());
        }
        return committed;
    }

    private static BitSet all(int events) {
        var ids = new BitSet();
        ids.set(0, events);
        return ids;
    }

    public static double secondsSince(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1e9;
    }
}
