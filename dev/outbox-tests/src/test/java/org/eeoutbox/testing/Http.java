package org.eeoutbox.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.json.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;

/** Calls a server that a test has started. */
public final class Http {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private Http() {}

    public static HttpResponse<String> get(String url, String... headers) {
        return send(HttpRequest.newBuilder(URI.create(url)), headers);
    }

    public static HttpResponse<String> post(String url, String body, String... headers) {
        return send(HttpRequest.newBuilder(URI.create(url)).POST(HttpRequest.BodyPublishers.ofString(body)), headers);
    }

    public static String[] login(String user, String password) {
        return new String[] {
            "Authorization", "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8))
        };
    }

    /** Logs in through the console's form, and returns the header that carries the session. */
    public static String[] session(String console, String user, String password) {
        String cookie = form(console + "/session/start", "username=" + user + "&password=" + password)
                .headers()
                .firstValue("Set-Cookie")
                .orElseThrow();
        return new String[] {"Cookie", cookie.split(";")[0]};
    }

    /** The cookie that a browser has after it has logged in over HTTPS, and has followed the redirect. */
    public static String sessionCookie(String console, String user, String password) {
        String first = form(
                        console + "/session/start",
                        "username=" + user + "&password=" + password,
                        "Origin",
                        URI.create(console)
                                .resolve("/")
                                .toString()
                                .replace("http:", "https:")
                                .replaceFirst("/$", ""))
                .headers()
                .firstValue("Set-Cookie")
                .orElseThrow();
        return get(console + "/", "Cookie", first.split(";")[0])
                .headers()
                .firstValue("Set-Cookie")
                .orElse(first);
    }

    public static HttpResponse<String> form(String url, String fields, String... headers) {
        return send(
                HttpRequest.newBuilder(URI.create(url))
                        .header("Content-Type", "application/x-www-form-urlencoded")
                        .POST(HttpRequest.BodyPublishers.ofString(fields)),
                headers);
    }

    public static JsonObject json(HttpResponse<String> response) {
        assertThat(response.statusCode()).as(response.body()).isBetween(200, 299);
        return Json.createReader(new StringReader(response.body())).readObject();
    }

    private static HttpResponse<String> send(HttpRequest.Builder request, String... headers) {
        if (headers.length > 0) {
            request.headers(headers);
        }
        try {
            return CLIENT.send(request.timeout(Duration.ofMinutes(2)).build(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
