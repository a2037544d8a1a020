package org.eeoutbox.bench;

import java.util.Locale;

/**
 * One measurement.
 *
 * @param rate events a second
 * @param p50 in milliseconds; 0 unless the workload measures latency
 * @param outOfOrder events that arrived after a later one of their key
 */
public record Result(double rate, double p50, double p99, int missing, int repeats, int outOfOrder, String notes) {
    public static Result of(double rate, String notes) {
        return new Result(rate, 0, 0, 0, 0, 0, notes);
    }

    public String line() {
        return String.format(
                Locale.ROOT, "%.2f\t%.2f\t%.2f\t%d\t%d\t%d\t%s", rate, p50, p99, missing, repeats, outOfOrder, notes);
    }

    public static Result parse(String line) {
        String[] fields = line.split("\t", 7);
        return new Result(
                Double.parseDouble(fields[0]),
                Double.parseDouble(fields[1]),
                Double.parseDouble(fields[2]),
                Integer.parseInt(fields[3]),
                Integer.parseInt(fields[4]),
                Integer.parseInt(fields[5]),
                fields[6]);
    }
}
