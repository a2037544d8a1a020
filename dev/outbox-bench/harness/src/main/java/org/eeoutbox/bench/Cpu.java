package org.eeoutbox.bench;

import java.time.Duration;
import java.util.stream.Stream;

/** The CPU time used so far by this JVM, the database and the broker. */
record Cpu(long app, long database, long broker) {
    static Cpu now() {
        return new Cpu(
                micros(ProcessHandle.current()),
                process("database.pid")
                        .flatMap(ProcessHandle::children)
                        .mapToLong(Cpu::micros)
                        .sum(),
                process("broker.pid").mapToLong(Cpu::micros).sum());
    }

    private static Stream<ProcessHandle> process(String property) {
        return Stream.ofNullable(Long.getLong(property)).flatMap(pid -> ProcessHandle.of(pid).stream());
    }

    String perEventSince(int events) {
        Cpu end = now();
        return "CPU µs an event: application %d, database %d, broker %d"
                .formatted(
                        (end.app - app) / events, (end.database - database) / events, (end.broker - broker) / events);
    }

    private static long micros(ProcessHandle process) {
        return process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos() / 1000;
    }
}
