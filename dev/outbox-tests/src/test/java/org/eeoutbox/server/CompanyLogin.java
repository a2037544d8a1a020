package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.eeoutbox.launcher.DomainServer;
import org.eeoutbox.testing.Http;
import org.eeoutbox.testing.Scratch;

/** Checks a server whose realm has the users a-support, who may view, a-oncall, who may operate, and a-sales. */
final class CompanyLogin {
    private CompanyLogin() {}

    static void check(Host host) {
        String url = host.server.url() + "/outbox";
        String topic = Scratch.name("paused");
        String pause = url + "/v1/topics/" + topic + "/pause";
        assertThat(Http.get(url + "/").statusCode()).isEqualTo(401);
        assertThat(Http.get(url + "/v1/status", Http.login("admin", "secret")).statusCode())
                .isEqualTo(401);
        assertThat(Http.get(url + "/v1/status", Http.login("a-support", "wrong"))
                        .statusCode())
                .isEqualTo(401);
        assertThat(Http.get(url + "/v1/status", Http.login("a-sales", "theirs")).statusCode())
                .isEqualTo(403);
        assertThat(Http.post(pause, "", Http.login("a-support", "theirs")).statusCode())
                .isEqualTo(403);
        assertThat(Http.post(pause, "", Http.login("a-oncall", "theirs")).statusCode())
                .isEqualTo(204);
        assertThat(Http.get(url + "/audit?topic=" + topic, Http.login("a-support", "theirs"))
                        .body())
                .contains("a-oncall")
                .doesNotContain("Log out");
        String feed = url + "/v1/events?after=head";
        assertThat(Http.get(feed).statusCode()).isEqualTo(401);
        assertThat(Http.get(feed, Http.login("a-support", "theirs")).statusCode())
                .isEqualTo(403);
        assertThat(Http.get(feed, Http.login("a-oncall", "theirs")).statusCode())
                .isEqualTo(200);
        assertThat(Http.get(feed, "Authorization", "Bearer eeo_1").body()).contains("The token is not known");
        assertThat(Http.get(url + "/metrics", Http.login("a-support", "theirs")).statusCode())
                .isEqualTo(200);
    }

    /** The groups are by the user's name without its "a-". */
    static void addUsers(DomainServer server, Map<String, String> groups) throws Exception {
        Path password =
                Files.writeString(Scratch.folder("login").resolve("password"), "AS_ADMIN_USERPASSWORD=theirs\n");
        for (var user : groups.entrySet()) {
            server.asadmin(
                    "--passwordfile",
                    password.toString(),
                    "create-file-user",
                    "--groups",
                    user.getValue(),
                    "a-" + user.getKey());
        }
    }
}
