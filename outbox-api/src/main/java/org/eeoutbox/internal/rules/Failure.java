package org.eeoutbox.internal.rules;

import static java.util.Objects.requireNonNullElse;

import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eeoutbox.OutboxException;

/** An error in the form that is stored and shown: bounded, storable, never empty, and without what looks like a secret. */
public record Failure(String summary, String stackTrace) {
    private static final int SUMMARY_LENGTH = 1000;
    private static final int TRACE_LENGTH = 16_000;
    private static final int MAX_CAUSES = 8;
    private static final int MAX_SEARCHED = 20;
    private static final int CAUSE_LENGTH = 200;
    private static final Pattern PARTICULARS = Pattern.compile(
            "\"[^\"]*\"|(?<!\\w)'[^']*'|\\S+@\\S+\\w|(?<![\\w-])(?!AMQ\\d{6}\\b)(?=[\\w-]*\\d)[\\w-]+(?:[.,:]\\d+)*");

    /** The summary without quoted text and without words that have a digit, such as ids, but for Artemis's codes. */
    public String cause() {
        return Text.clip(PARTICULARS.matcher(summary).replaceAll("…"), CAUSE_LENGTH);
    }

    /** The error and its causes. It is bounded, since they can form a cycle. */
    public static Stream<Throwable> causes(Throwable error) {
        return Stream.iterate(error, Objects::nonNull, Throwable::getCause).limit(MAX_SEARCHED);
    }

    public static Failure of(String summary) {
        return new Failure(line(summary), "");
    }

    /** Secrets are hidden before the last cut, which could take away the end that they are known by. */
    private static String line(String message) {
        return Text.line(Secrets.hideLikely(Text.clip(message, 2 * SUMMARY_LENGTH)), SUMMARY_LENGTH);
    }

    /** Each message is cut on its own, so that a huge one leaves room for the frames and the causes. */
    public static Failure of(Throwable error) {
        var summary = new StringBuilder();
        var trace = new StringBuilder();
        Throwable cause = error;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
            String message = line(requireNonNullElse(cause.getMessage(), ""));
            String named = cause.getClass().getSimpleName() + (message.isEmpty() ? "" : ": " + message);
            if (depth == 0) {
                summary.append(cause instanceof OutboxException ? message : named);
            } else if (summary.indexOf(message.isEmpty() ? named : message) < 0) {
                summary.append("; caused by ").append(named);
            }
            trace.append(depth == 0 ? "" : "Caused by: ")
                    .append(cause.getClass().getName());
            trace.append(": ").append(message).append('\n');
            for (StackTraceElement frame : cause.getStackTrace()) {
                trace.append("\tat ").append(frame).append('\n');
            }
        }
        return new Failure(Text.clip(summary.toString(), SUMMARY_LENGTH), Text.clip(trace.toString(), TRACE_LENGTH));
    }
}
