package org.eeoutbox.bench.runner;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.eeoutbox.bench.Result;

/** Measures several times, and keeps the medians and the sum of the checks. */
final class Report {
    private static final int RUNS = Integer.parseInt(System.getenv().getOrDefault("RUNS", "3"));

    private static final double MAX_STOLEN = 0.02;
    private static final int MAX_TRIES = 3;

    private final Map<String, Result> medians = new LinkedHashMap<>();
    private final List<String> faults = new ArrayList<>();

    private final Servers servers;

    Report(Servers servers) {
        this.servers = servers;
    }

    Result measure(String name, Subject subject, String workload, int size) throws IOException, InterruptedException {
        var results = new ArrayList<Result>();
        while (results.size() < RUNS) {
            results.add(undisturbed(new Run(name, subject, workload, size)));
        }
        return keep(name, results);
    }

    record Run(String name, Subject subject, String workload, int size) {}

    /** Takes them in turn, so that a noisy minute hits all alike. */
    void alternate(List<Run> runs) throws IOException, InterruptedException {
        var results = new LinkedHashMap<String, List<Result>>();
        for (int round = 0; round < RUNS; round++) {
            for (Run run : runs) {
                results.computeIfAbsent(run.name(), name -> new ArrayList<>()).add(undisturbed(run));
            }
        }
        results.forEach(this::keep);
    }

    /** A virtual machine's host can take the processors away. Such a run is repeated, whatever its result, and the least disturbed counts. */
    private Result undisturbed(Run run) throws IOException, InterruptedException {
        var byStolen = new TreeMap<Double, Result>();
        for (int tries = 0; tries < MAX_TRIES && byStolen.headMap(MAX_STOLEN).isEmpty(); tries++) {
            Ticks before = Ticks.now();
            Result result = once(run.name(), run.subject(), run.workload(), run.size());
            double stolen = Ticks.now().stolenSince(before);
            byStolen.put(stolen, result);
            if (stolen >= MAX_STOLEN) {
                System.err.printf(Locale.ROOT, "  The host took %.0f%% of the CPU time%n", 100 * stolen);
            }
        }
        return byStolen.firstEntry().getValue();
    }

    /** Linux's counts of CPU time. */
    private record Ticks(long all, long stolen) {
        static Ticks now() throws IOException {
            Path stat = Path.of("/proc/stat");
            if (!Files.exists(stat)) {
                return new Ticks(0, 0);
            }
            long[] ticks = Stream.of(Files.readAllLines(stat).get(0).split(" +"))
                    .skip(1)
                    .limit(8)
                    .mapToLong(Long::parseLong)
                    .toArray();
            return new Ticks(LongStream.of(ticks).sum(), ticks[7]);
        }

        double stolenSince(Ticks before) {
            return (double) (stolen - before.stolen) / Math.max(1, all - before.all);
        }
    }

    private Result keep(String name, List<Result> results) {
        var median = new Result(
                median(results, Result::rate),
                median(results, Result::p50),
                median(results, Result::p99),
                results.stream().mapToInt(Result::missing).sum(),
                results.stream().mapToInt(Result::repeats).sum(),
                results.stream().mapToInt(Result::outOfOrder).sum(),
                "");
        medians.put(name, median);
        return median;
    }

    Result once(String name, Subject subject, String workload, int size) throws IOException, InterruptedException {
        servers.collectGarbage();
        Result result = subject.run(workload, size);
        System.err.println(name + "\t" + result.line());
        if (result.missing() > 0) {
            // They would spoil the next workload.
            throw new IOException(name + ": " + result.missing() + " events did not arrive");
        }
        if (result.repeats() + result.outOfOrder() > 0) {
            faults.add("%s: %d repeats, %d out of order".formatted(name, result.repeats(), result.outOfOrder()));
        }
        return result;
    }

    Result get(String name) {
        return requireNonNull(medians.get(name), name);
    }

    List<String> faults() {
        return faults;
    }

    private static double median(List<Result> results, ToDoubleFunction<Result> figure) {
        return results.stream().mapToDouble(figure).sorted().toArray()[results.size() / 2];
    }

    static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
