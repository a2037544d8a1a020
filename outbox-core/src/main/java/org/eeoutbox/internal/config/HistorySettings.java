package org.eeoutbox.internal.config;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How long things are kept. Null means for ever.
 *
 * @param keep for sent events, with their attempts and this inbox's rows for them
 * @param keepInbox for the inbox's rows of events that are not in this log
 * @param archive the folder to which each month is written before its events are removed
 */
public record HistorySettings(
        @Nullable Duration keep,
        @Nullable Duration keepAudit,
        @Nullable Duration keepInbox,
        @Nullable Path archive) {

    static HistorySettings read(SettingsReader in) {
        Optional<Duration> keep = in.get("history.keep", "forever", HistorySettings::age);
        var settings = new HistorySettings(
                keep.orElse(null),
                in.find("history.keep-audit", HistorySettings::age).orElse(keep).orElse(null),
                in.get("history.keep-inbox", "forever", HistorySettings::age).orElse(null),
                in.find("history.archive", HistorySettings::folder).orElse(null));
        if (settings.archive != null && keep.isEmpty()) {
            in.refuse("outbox.history.archive needs outbox.history.keep, which says when a month is cold");
        }
        return settings;
    }

    public boolean removesAnything() {
        return keep != null || keepAudit != null || keepInbox != null;
    }

    private static Optional<Duration> age(String value) {
        if (value.matches("(?i)for ?ever")) {
            return Optional.empty();
        }
        // Taken for minutes, 120m would remove ten years' events.
        if (value.matches("(?i)[\\d.]+\\s*m")) {
            throw new IllegalArgumentException("m could be minutes or months; write hours or days, such as 90d");
        }
        return Optional.of(Values.duration("1h", "36500d").apply(value));
    }

    private static Path folder(String value) {
        Path folder = Path.of(value);
        if (!folder.isAbsolute() || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new IllegalArgumentException("write the absolute path of a folder that exists and can be written to");
        }
        return folder;
    }
}
