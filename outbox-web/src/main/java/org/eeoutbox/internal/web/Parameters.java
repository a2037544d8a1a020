package org.eeoutbox.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.rules.Pasted;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.status.AuditEntry;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.ParkedFilter;
import org.eeoutbox.status.ScheduledFilter;
import org.eeoutbox.status.Traffic;
import org.jspecify.annotations.Nullable;

/** Named values from a query string or a JSON body. Names are read in any case, and a blank value counts as absent. */
public final class Parameters {
    public static final List<String> FILTER =
            List.of("topic", "consumer", "destination", "type", "key", "tenant", "cause", "from", "to", "id");

    public static final List<String> AUDIT_FILTER =
            List.of("operator", "action", "topic", "tenant", "event", "from", "to", "zone");
    public static final List<String> SCHEDULED_FILTER = List.of("topic", "type", "key", "tenant");
    /** What says where an event is. */
    public static final List<String> LANE = List.of("consumer", "destination");

    private final Map<String, List<String>> values;
    private final UnaryOperator<String> cleaning;

    public Parameters() {
        this(new LinkedHashMap<>(), Pasted::trim);
    }

    private Parameters(Map<String, List<String>> values, UnaryOperator<String> cleaning) {
        this.values = values;
        this.cleaning = cleaning;
    }

    /** The same values, with nothing trimmed. The console's own links need that, since a malformed topic can end in a space. */
    public Parameters verbatim() {
        return new Parameters(values, UnaryOperator.identity());
    }

    /** The same values, without the spaces and quotes that pasting adds, also around a key. */
    public Parameters unquoted() {
        var clean = new Parameters();
        values.forEach((name, all) ->
                all.forEach(value -> clean.add(name, name.equals("cause") ? value : Pasted.unquote(value))));
        return clean;
    }

    public static Parameters ofQuery(@Nullable String query) {
        var parameters = new Parameters();
        for (String pair : requireNonNullElse(query, "").split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (!pair.isEmpty()) {
                parameters.add(decode(parts[0]), parts.length == 2 ? decode(parts[1]) : "");
            }
        }
        return parameters;
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException e) {
            throw new OutboxException("The query has a % that starts no escape; write it as %25", e);
        }
    }

    public void add(String name, String value) {
        mention(name).add(value);
    }

    /** Notes a name, perhaps without a value, and returns its values. */
    public List<String> mention(String name) {
        return values.computeIfAbsent(name.strip().toLowerCase(Locale.ROOT), folded -> new ArrayList<>());
    }

    /** The names, in lower case. */
    public List<String> given() {
        return List.copyOf(values.keySet());
    }

    /** Refuses any other name: a misspelt filter must not widen an action. */
    public Parameters only(List<String> names, String... more) {
        List<String> known = Stream.concat(names.stream(), Stream.of(more)).toList();
        for (String name : values.keySet()) {
            if (known.stream().noneMatch(name::equalsIgnoreCase)) {
                throw new OutboxException(Text.quote(name) + " is not known here; use " + String.join(", ", known));
            }
        }
        return this;
    }

    /** The value as it was given, for keys and payloads. */
    public @Nullable String exact(String name) {
        List<String> given = all(name);
        if (given.size() > 1) {
            throw new OutboxException(name + " is given more than once");
        }
        return given.isEmpty() ? null : given.get(0);
    }

    public @Nullable String text(String name) {
        String value = storable(name);
        return Optional.ofNullable(value)
                .map(cleaning)
                .filter(clean -> !clean.isEmpty())
                .orElse(null);
    }

    private @Nullable String storable(String name) {
        String value = exact(name);
        if (value == null || value.isEmpty()) {
            return null;
        }
        Text.check(name, value, 4000);
        return value;
    }

    /** Every value of a name, as it was given. */
    public List<String> all(String name) {
        return values.getOrDefault(name.toLowerCase(Locale.ROOT), List.of());
    }

    /** Values that are repeated, or one to a line. Null if there are none. */
    public @Nullable Set<String> names(String name) {
        return split(name, "[\\r\\n]");
    }

    /** The same, or with commas or spaces, which no topic has. */
    public @Nullable Set<String> topics(String name) {
        return split(name, "[,\\s]");
    }

    private @Nullable Set<String> split(String name, String separator) {
        Set<String> names = all(name).stream()
                .flatMap(Pattern.compile(separator)::splitAsStream)
                .map(Pasted::trim)
                .filter(value -> !value.isEmpty())
                .collect(Collectors.toSet());
        names.forEach(value -> Text.check(name, value, EventRules.MAX_NAME_LENGTH));
        return names.isEmpty() ? null : names;
    }

    /** A token's topics. Null for all, which has to be asked for. */
    public @Nullable Set<String> grantedTopics() {
        Set<String> topics = topics("topics");
        if (topics == null) {
            throw new OutboxException("Name the topics that the token may read, or * for all");
        }
        return topics.equals(Set.of("*")) ? null : topics;
    }

    public @Nullable List<UUID> ids() {
        List<String> ids = all("id");
        if (ids.size() > Paging.MAX_LIMIT) {
            throw new OutboxException("There are " + ids.size() + " ids; the limit is " + Paging.MAX_LIMIT);
        }
        return ids.isEmpty() ? null : ids.stream().map(Pasted::requireId).toList();
    }

    /** Reads {@code from} and {@code to}, each a position or a time. */
    public LogRange logRange(@Nullable ZoneId zone) {
        return new LogRange(bound("from", zone), bound("to", zone));
    }

    private LogRange.@Nullable Bound bound(String name, @Nullable ZoneId zone) {
        String value = text(name);
        if (value == null) {
            return null;
        }
        // The console shows positions with commas.
        return value.matches("0?\\d{1,18}|\\d{1,3}(,\\d{3}){1,5}")
                ? new LogRange.Position(Long.parseLong(value.replace(",", "")))
                : new LogRange.Time(requireNonNull(time(name, zone)));
    }

    public long number(String name, long otherwise) {
        String value = text(name);
        if (value != null && !value.matches("\\d{1,18}")) {
            throw new OutboxException(name + " is " + Text.quote(value) + "; write a whole number");
        }
        return value == null ? otherwise : Long.parseLong(value);
    }

    public Paging paging(int defaultLimit) {
        return new Paging(text("after"), (int) Math.min(number("limit", defaultLimit), Integer.MAX_VALUE));
    }

    public Traffic.Range range() {
        String range = requireNonNullElse(text("range"), "hour");
        return Stream.of(Traffic.Range.values())
                .filter(known -> known.name().equalsIgnoreCase(range))
                .findFirst()
                .orElseThrow(() -> new OutboxException("range is " + Text.quote(range) + "; write hour or day"));
    }

    /** The zone of the times that a form of the console has without one. */
    public ZoneId zone() {
        String zone = text("zone");
        try {
            return ZoneId.of(requireNonNullElse(zone, "UTC"));
        } catch (DateTimeException e) {
            throw new OutboxException("zone is " + Text.quote(zone) + "; write one such as Europe/Berlin", e);
        }
    }

    private @Nullable Instant time(String name, @Nullable ZoneId zone) {
        String value = text(name);
        if (value == null || Pasted.trim(value).isEmpty()) {
            return null;
        }
        return name.equals("to") ? Times.parseEnd(name, value, zone) : Times.parse(name, value, zone);
    }

    public AuditEntry.Filter auditFilter() {
        String event = text("event");
        return new AuditEntry.Filter(
                text("operator"),
                text("action"),
                text("topic"),
                text("tenant"),
                event == null ? null : Pasted.requireId(event),
                time("from", zone()),
                time("to", zone()));
    }

    public ScheduledFilter scheduledFilter() {
        return new ScheduledFilter(text("topic"), text("type"), storable("key"), text("tenant"), null);
    }

    /** A time that names no zone is in the given one, or else refused. */
    public ParkedFilter parkedFilter(@Nullable ZoneId zone) {
        return new ParkedFilter(
                text("topic"),
                text("type"),
                storable("key"),
                text("tenant"),
                text("cause") == null ? null : storable("cause"),
                time("from", zone),
                time("to", zone),
                ids(),
                endpoint());
    }

    /** The consumer, destination or receiver that is named, if one is. */
    public @Nullable Endpoint endpoint() {
        List<Endpoint> named = Stream.of(Endpoint.Kind.values())
                .flatMap(kind -> Stream.ofNullable(text(kind.name().toLowerCase(Locale.ROOT)))
                        .map(name -> new Endpoint(kind, name)))
                .toList();
        if (named.size() > 1) {
            throw new OutboxException("Name only one consumer, destination or receiver");
        }
        return named.isEmpty() ? null : named.get(0);
    }

    /** For what must be named. */
    public String required(String name) {
        return Optional.ofNullable(text(name)).orElseThrow(() -> new OutboxException("Give the " + name));
    }

    /** The query string of those of the named values that are not empty. */
    public String query(List<String> names) {
        return names.stream()
                .flatMap(name -> values.getOrDefault(name, List.of()).stream()
                        .filter(value -> !value.isEmpty())
                        .map(value -> name + "=" + URLEncoder.encode(value, UTF_8)))
                .collect(Collectors.joining("&"));
    }
}
