package org.eeoutbox.internal.config;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.Secrets;
import org.eeoutbox.internal.rules.Text;

/** Reads keys under {@code outbox.} however they are spelt, and collects every mistake for one message. */
final class SettingsReader {
    private static final String PREFIX = "outbox.";

    private static final List<String> LAUNCHER_VARIABLES =
            List.of("OUTBOX_HTTP_PORT", "OUTBOX_DATA_DIR", "OUTBOX_DB_URL", "OUTBOX_DB_USER", "OUTBOX_DB_PASSWORD");

    /** What Kubernetes sets for a service whose name starts with "outbox". */
    private static final Pattern SERVICE_LINK =
            Pattern.compile("OUTBOX_(.+_)?(SERVICE_(HOST|PORT.*)|PORT(_\\d+_(TCP|UDP|SCTP).*)?)");

    /** Some editors start a file with this mark, which becomes part of its first key. */
    private static final String BYTE_ORDER_MARK = "(?:\uFEFF|\u00EF\u00BB\u00BF)?";

    private final Function<String, Optional<String>> values;
    private final Map<String, Set<String>> spellings = new TreeMap<>();
    private final Set<String> known = new TreeSet<>();
    private final Set<String> problems = new LinkedHashSet<>();

    SettingsReader(Iterable<String> names, Function<String, Optional<String>> values) {
        this.values = values;
        for (String name : names) {
            // Some servers also list each variable under a dotted, lower-case name.
            String variable = dotted(name.replaceFirst(BYTE_ORDER_MARK, ""))
                    .replace('.', '_')
                    .toUpperCase(Locale.ROOT);
            if (variable.startsWith("OUTBOX_")
                    && !LAUNCHER_VARIABLES.contains(variable)
                    && !SERVICE_LINK.matcher(variable).matches()) {
                spellings.computeIfAbsent(fold(name), folded -> new TreeSet<>()).add(name);
            }
        }
    }

    <T> T get(String key, String otherwise, Function<String, T> parser) {
        return find(key, parser).orElseGet(() -> parser.apply(otherwise));
    }

    /** The parser throws an IllegalArgumentException whose message is the fix. */
    <T> Optional<T> find(String key, Function<String, T> parser) {
        Optional<String> value = secret(key).map(String::strip).filter(text -> !text.isEmpty());
        try {
            return value.map(Values::bare).map(parser);
        } catch (IllegalArgumentException | OutboxException e) {
            // A URL with a secret may have been put into any setting.
            refuse(PREFIX + key + " is " + Text.quote(Secrets.hideLikely(value.orElseThrow())) + ": "
                    + Secrets.hideLikely(String.valueOf(e.getMessage())));
            return Optional.empty();
        }
    }

    /** Returns the value as it was given, and never shows it. */
    Optional<String> secret(String key) {
        known.add(PREFIX + key);
        // The documented spelling first, so that MicroProfile Config decides between sources.
        Optional<String> value = Stream.concat(
                        Stream.of(PREFIX + key), spellings.getOrDefault(fold(PREFIX + key), Set.of()).stream())
                .flatMap(name -> values.apply(name).stream())
                .filter(text -> !text.isEmpty())
                .findFirst();
        if (Values.isGarbled(key + value.orElse(""))) {
            value.ifPresent(
                    given -> refuse(
                            PREFIX + key
                                    + " was read in another encoding than it was saved in; in a properties file, write a letter such as \u00E9 as \\u00e9"));
        }
        return value;
    }

    /** Whether the key is there at all, even without a value. */
    boolean isGiven(String key) {
        return spellings.containsKey(fold(PREFIX + key));
    }

    /**
     * Returns each name that stands in a key {@code outbox.<family>.<name>.<attribute>}.
     *
     * @param remedy what to do about two names that are too alike
     */
    Collection<String> groups(String family, String remedy, String... attributes) {
        Stream.of(attributes).forEach(attribute -> known.add(PREFIX + family + ".<name>." + attribute));
        Pattern key = Pattern.compile(BYTE_ORDER_MARK
                + "(?i)outbox[._]%s[._](.+)[._](%s)"
                        .formatted(family, String.join("|", attributes).replace("-", "[-._]?")));
        var written = new TreeSet<String>();
        var variables = new TreeSet<String>();
        for (Set<String> names : spellings.values()) {
            for (String name : names) {
                Matcher matcher = key.matcher(name);
                if (matcher.matches() && isVariable(name)) {
                    variables.add(dotted(matcher.group(1)));
                } else if (matcher.matches() && !isCopyOfVariable(name, names)) {
                    written.add(matcher.group(1));
                }
            }
        }
        // A variable overrides the key that it matches; it does not start a second group.
        written.forEach(name -> variables.remove(dotted(name)));
        written.addAll(variables);
        var folded = new HashMap<String, String>();
        for (String name : written) {
            String other = folded.putIfAbsent(fold(name), name);
            if (other != null) {
                refuse(
                        "outbox.%s.%s and outbox.%s.%s would share their settings, since a key's letter case and punctuation do not count; %s"
                                .formatted(family, other, family, name, remedy));
            }
        }
        return written;
    }

    private static boolean isCopyOfVariable(String name, Set<String> spellings) {
        return spellings.stream()
                .anyMatch(other -> isVariable(other) && dotted(other).equals(name));
    }

    void refuse(String problem) {
        problems.add(problem);
    }

    /** Throws if anything was wrong, or if a key was given that nothing read. */
    void finish() {
        known.forEach(key -> spellings.remove(fold(key)));
        var all = new ArrayList<String>();
        for (Set<String> names : spellings.values()) {
            String name = names.iterator().next();
            all.add(Text.quote(name) + " is not a setting; did you mean " + nearest(name) + "?");
        }
        all.addAll(problems);
        if (!all.isEmpty()) {
            throw new OutboxException("The outbox settings are wrong: " + String.join(" | ", all));
        }
    }

    private String nearest(String name) {
        Set<String> pairs = letterPairs(name);
        var candidates = new ArrayList<>(known);
        candidates.addAll(LAUNCHER_VARIABLES);
        return Collections.max(candidates, Comparator.comparingDouble(key -> {
            Set<String> shared = letterPairs(key);
            int size = shared.size();
            shared.retainAll(pairs);
            return (double) shared.size() / (size + pairs.size());
        }));
    }

    private static Set<String> letterPairs(String name) {
        String folded = fold(name.replace("<name>", ""));
        return IntStream.range(1, folded.length())
                .mapToObj(end -> folded.substring(end - 1, end + 1))
                .collect(Collectors.toCollection(HashSet::new));
    }

    static String fold(String name) {
        return dotted(name).replace(".", "");
    }

    static String dotted(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", ".");
    }

    private static boolean isVariable(String name) {
        return name.indexOf('.') < 0;
    }
}
