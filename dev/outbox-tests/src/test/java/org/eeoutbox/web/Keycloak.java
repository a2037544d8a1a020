package org.eeoutbox.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.eeoutbox.testing.Daemon;
import org.eeoutbox.testing.Http;
import org.eeoutbox.testing.Proxy;
import org.eeoutbox.testing.Scratch;

/** A real Keycloak with the realm of {@code company-realm.json}. Browsers and servers reach it through a proxy. */
final class Keycloak implements AutoCloseable {
    private static final Path TESTS = Scratch.CHECKOUT.resolve("dev/outbox-tests");

    private final int port = Scratch.port();
    final Proxy link = new Proxy(port);
    private final String url = "http://127.0.0.1:" + link.port();
    final String issuer = url + "/realms/company";
    private final Daemon daemon;

    Keycloak() throws IOException {
        Path home = TESTS.resolve("target/keycloak");
        Files.copy(
                TESTS.resolve("src/test/resources/keycloak/company-realm.json"),
                Files.createDirectories(home.resolve("data/import")).resolve("company-realm.json"),
                StandardCopyOption.REPLACE_EXISTING);
        daemon = new Daemon(
                        Scratch.folder("keycloak").resolve("server.log"),
                        Map.of(
                                "KC_BOOTSTRAP_ADMIN_USERNAME",
                                "admin",
                                "KC_BOOTSTRAP_ADMIN_PASSWORD",
                                "theirs",
                                "JAVA_OPTS",
                                "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx1g"),
                        List.of(
                                "bash",
                                home + "/bin/kc.sh",
                                "start-dev",
                                "--import-realm",
                                "--db=dev-mem",
                                "--cache=local",
                                "--http-host=127.0.0.1",
                                "--http-port=" + port))
                .await("Listening on");
        eventually(() -> assertThat(Http.get(issuer).statusCode()).isEqualTo(200));
    }

    JsonObject tokens(String client, String user) {
        return Http.json(Http.form(
                issuer + "/protocol/openid-connect/token",
                "grant_type=password&scope=openid&client_secret=s3cret&password=theirs&client_id=" + client
                        + "&username=" + user));
    }

    String[] bearer(String client, String user) {
        return bearer(tokens(client, user).getString("access_token"));
    }

    static String[] bearer(String token) {
        return new String[] {"Authorization", "Bearer " + token};
    }

    /** Of another realm, and so with another issuer and key. */
    String[] administrator() {
        return bearer(Http.json(Http.form(
                        url + "/realms/master/protocol/openid-connect/token",
                        "grant_type=password&client_id=admin-cli&username=admin&password=theirs"))
                .getString("access_token"));
    }

    void endSessions(String user) {
        assertThat(Http.post(url + "/admin/realms/company/users/" + user + "/logout", "", administrator())
                        .statusCode())
                .isEqualTo(204);
    }

    @Override
    public void close() throws IOException {
        daemon.kill();
        link.close();
    }
}
