package org.eeoutbox.internal.receive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import jakarta.json.Json;
import jakarta.json.JsonException;
import jakarta.json.stream.JsonParser;
import jakarta.json.stream.JsonParserFactory;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.log.CloudEventJson;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.wire.Wire;
import org.eeoutbox.spi.Incoming;
import org.eeoutbox.spi.Subscription;
import org.jspecify.annotations.Nullable;

/** Reads another outbox's feed. Not with the JDK's newer client, whose thread would outlive an undeployment. */
final class FeedSubscription implements Subscription {
    /** A page ends at 1 MiB of content, or has one event, whose Base64 is a third larger. */
    private static final int MAX_PAGE_BYTES = 24 << 20;

    private static final JsonParserFactory PARSERS = Json.createParserFactory(Map.of());
    private static final Pattern SEQUENCE = Pattern.compile("\\d{1,19}");

    private final String url;
    private final String token;
    private final Duration timeout;
    private final Deque<Map<String, String>> page = new ArrayDeque<>();
    private @Nullable String position;
    private @Nullable String pageEnd;
    private volatile @Nullable HttpURLConnection request;

    FeedSubscription(String url, String token, @Nullable String position, Duration timeout) {
        this.url = url;
        this.token = token;
        this.position = position;
        this.timeout = timeout;
        pageEnd = position;
    }

    @Override
    public @Nullable Incoming next(Duration wait) throws IOException {
        if (page.isEmpty() && !wait.isZero()) {
            fetch(wait);
        }
        // An erased event has nothing to apply.
        Map<String, String> event = page.poll();
        while (event != null && event.containsKey("erased")) {
            event = page.poll();
        }
        position = event == null || page.isEmpty() ? pageEnd : event.get(Wire.SEQUENCE);
        return event == null ? null : message(event);
    }

    @Override
    public @Nullable String position() {
        return position;
    }

    private void fetch(Duration wait) throws IOException {
        String[] parts = url.split("\\?", 2);
        // The URL's own cursor says only where to start.
        String ours = position == null ? "timeout" : "timeout|after|from|lastEventId";
        var query = new StringJoiner("&", "?", "").add("timeout=" + wait.toMillis());
        Stream.of(parts)
                .skip(1)
                .flatMap(given -> Stream.of(given.split("&")))
                .filter(pair -> !pair.matches("(?i)(" + ours + ")=.*"))
                .forEach(query::add);
        Optional.ofNullable(position).ifPresent(after -> query.add("after=" + after));
        var http = (HttpURLConnection) URI.create(parts[0] + query).toURL().openConnection();
        request = http;
        // A redirect would take the token elsewhere.
        http.setInstanceFollowRedirects(false);
        http.setConnectTimeout((int) timeout.toMillis());
        http.setReadTimeout((int) timeout.plus(wait).toMillis());
        http.setRequestProperty("Authorization", "Bearer " + token);
        int status = http.getResponseCode();
        String through = requireNonNullElse(http.getHeaderField("Outbox-Sequence"), "");
        try (InputStream in = requireNonNullElse(
                status == 200 ? http.getInputStream() : http.getErrorStream(), InputStream.nullInputStream())) {
            String body = new String(in.readNBytes(status == 200 ? MAX_PAGE_BYTES : 1000), UTF_8);
            if (status != 200 || !SEQUENCE.matcher(through).matches()) {
                throw new OutboxException("The feed answers " + status + ": " + Text.line(body, 500)
                        + (status == 410 ? ". To go on all the same, add after=<position> to the receiver's URL" : ""));
            }
            read(body);
        }
        pageEnd = through;
    }

    /** JSON data is cut out of the text, since parsing and writing it would respell it. */
    private void read(String body) {
        try (JsonParser parser = PARSERS.createParser(new StringReader(body))) {
            parser.next();
            while (parser.next() == JsonParser.Event.START_OBJECT) {
                var event = new HashMap<String, String>();
                int data = -1;
                while (parser.next() == JsonParser.Event.KEY_NAME) {
                    String name = parser.getString();
                    data = name.equals("data")
                            ? body.indexOf(':', (int) parser.getLocation().getStreamOffset()) + 1
                            : -1;
                    event.put(name, value(parser));
                }
                // The feed writes the data last.
                if (data > 0 && !CloudEventJson.isPlainText(event.getOrDefault(Wire.CONTENT_TYPE, ""))) {
                    event.put(
                            "data",
                            body.substring(data, (int) parser.getLocation().getStreamOffset() - 1));
                }
                page.add(event);
            }
        } catch (JsonException | NoSuchElementException e) {
            // The parser's own message can quote a payload.
            throw new OutboxException("The feed's answer is not a whole page of events");
        }
    }

    private static String value(JsonParser parser) {
        switch (parser.next()) {
            case VALUE_STRING -> {
                return parser.getString();
            }
            case START_OBJECT -> parser.skipObject();
            case START_ARRAY -> parser.skipArray();
            default -> {}
        }
        return "";
    }

    private static Incoming message(Map<String, String> event) {
        Object body = event.containsKey("data")
                ? event.remove("data")
                : Base64.getDecoder().decode(requireNonNullElse(event.remove("data_base64"), ""));
        var properties = new HashMap<String, Object>();
        event.keySet().removeAll(Set.of("topic", "replaces"));
        event.forEach((name, value) -> properties.put(Wire.PREFIX + name, value));
        return new Incoming(properties, Incoming.Fields.NONE, body, null);
    }

    @Override
    public void close() {
        Optional.ofNullable(request).ifPresent(HttpURLConnection::disconnect);
    }
}
