package org.eeoutbox.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.cloudevents.CloudEvent;
import io.cloudevents.jackson.JsonFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import org.eeoutbox.testing.Http;

/** Follows the feed's links. The CloudEvents SDK parses every page. */
final class FeedReader {
    private static final ObjectMapper JSON = new ObjectMapper().registerModule(JsonFormat.getCloudEventJacksonModule());

    private final String[] login;
    private URI next;
    private boolean upToDate;

    FeedReader(Site site, String query, String... login) {
        this.login = login;
        next = URI.create(site.url + "/v1/events?" + query);
    }

    static String[] bearer(String token) {
        return new String[] {"Authorization", "Bearer " + token};
    }

    static List<CloudEvent> parse(HttpResponse<String> response) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        try {
            return List.of(JSON.readValue(response.body(), CloudEvent[].class));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<String> data(List<CloudEvent> events) {
        return events.stream()
                .map(event -> event.getData() == null
                        ? "none"
                        : new String(event.getData().toBytes(), UTF_8))
                .toList();
    }

    HttpResponse<String> fetch() {
        HttpResponse<String> response = Http.get(next.toString(), login);
        response.headers()
                .firstValue("Link")
                .ifPresent(link -> next = next.resolve(link.replaceFirst("<(.*)>; rel=\"next\"", "$1")));
        upToDate = response.headers()
                .firstValue("Outbox-Sequence")
                .equals(response.headers().firstValue("Outbox-Head"));
        return response;
    }

    List<CloudEvent> page() {
        return parse(fetch());
    }

    boolean isUpToDate() {
        return upToDate;
    }

    List<CloudEvent> toTheHead() {
        var all = new ArrayList<CloudEvent>();
        do {
            all.addAll(page());
        } while (!upToDate);
        return all;
    }
}
