package org.eeoutbox.web;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import java.net.http.HttpResponse;
import java.util.List;
import org.eeoutbox.testing.Http;

/** The REST API as one user. Every answer is checked against the OpenAPI document. */
record Api(Site site, Contract contract, String user) {

    static Api ofAdmin(Site site) {
        return new Api(
                site,
                new Contract(Http.get(site.url + "/v1/openapi.yaml", Http.login("admin", Site.PASSWORD))
                        .body()),
                "admin");
    }

    Api as(String other) {
        return new Api(site, contract, other);
    }

    HttpResponse<String> get(String path) {
        return checked(Http.get(site.url + "/v1/" + path, Http.login(user, Site.PASSWORD)));
    }

    JsonObject json(String path) {
        return Http.json(get(path));
    }

    /** Returns one field of each item of a list. */
    List<String> items(String path, String field) {
        return json(path).getJsonArray("items").getValuesAs(JsonObject.class).stream()
                .map(item -> item.get(field) instanceof JsonString text
                        ? text.getString()
                        : item.get(field).toString())
                .toList();
    }

    /** The body may have apostrophes for quotes. */
    HttpResponse<String> post(String path, String body) {
        String[] login = Http.login(user, Site.PASSWORD);
        return checked(Http.post(
                site.url + "/v1/" + path,
                body.replace('\'', '"'),
                login[0],
                login[1],
                "Content-Type",
                "application/json"));
    }

    void act(String path, String body) {
        HttpResponse<String> response = post(path, body);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(204);
    }

    /** Makes one of the document's calls, with these values in its path. */
    int statusOf(String call, String id, String topic) {
        String path = path(call, id, topic);
        return (call.startsWith("GET") ? get(path) : post(path, harmlessBody(path))).statusCode();
    }

    static String path(String call, String id, String topic) {
        return call.split(" /")[1]
                .replace("{id}", id)
                .replace("{topic}", topic)
                .replace("{name}", "nobody")
                .replace("{number}", "0");
    }

    private static String harmlessBody(String path) {
        return switch (path.replaceFirst("/.*/", "/*/")) {
            case "parked/*/replace" -> "{'payload': '1'}";
            case "parked/replay", "parked/discard" -> "{'topic': 'none'}";
            case "consumers/*/grant" -> "{'topics': '-'}";
            case "erasure", "erasure/count" -> "{'key': 'none'}";
            case "topics/*/rewind" -> "{'consumer': 'nobody', 'from': 999999999999}";
            case "topics/*/remove" -> "{'consumer': 'nobody'}";
            case "topics/*/rewind-type", "topics/*/dismiss-type" -> "{'consumer': 'nobody', 'type': 'None'}";
            default -> "";
        };
    }

    private HttpResponse<String> checked(HttpResponse<String> response) {
        contract.check(response);
        return response;
    }
}
