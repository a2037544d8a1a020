package org.eeoutbox.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.eeoutbox.testing.Scratch;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Gives each call of the OpenAPI document input that is nearly right. */
class StrictInputIT {
    /** Without one of these an action does the same or less. */
    private static final Set<String> MAY_BE_EMPTY =
            Set.of("reason", "all", "payload", "payloadBase64", "contentType", "headers");

    private static Site site;
    private static Api api;
    private final String topic = Scratch.name("strict");

    @BeforeAll
    static void start() throws Exception {
        site = Site.emptied();
        api = Api.ofAdmin(site);
    }

    private List<String> calls(String method) {
        List<String> calls = api.contract().calls().stream()
                .filter(call -> call.startsWith(method))
                .toList();
        assertThat(calls).hasSizeGreaterThan(10);
        return calls;
    }

    private String path(String call) {
        return Api.path(call, UUID.randomUUID().toString(), topic);
    }

    private static void assertRefused(HttpResponse<String> response, String sent, String reason) {
        assertThat(response.statusCode() + " " + response.body())
                .as("%s with %s", response.uri(), sent)
                .startsWith("400 ")
                .contains(reason);
    }

    private void assertRefused(String path, String body, String reason) {
        assertRefused(api.post(path, body), body, reason);
    }

    @Test
    void noActionTakesAnUnknownMisplacedRepeatedNullOrEmptyField() {
        List<String> audit = site.tables.rows("SELECT COUNT(*) FROM outbox_audit");
        for (String call : calls("POST")) {
            String path = path(call);
            assertRefused(path, "{'unknown': 1}", "is not known here");
            assertRefused(path, "{'unknown': null}", "unknown");
            assertRefused(path, "{'reason': 'r'} {}", "has more after it");
            assertRefused(path, "{'reason': 'r'}]", "has more after it");
            for (String field : api.contract().fields(call)) {
                assertRefused(path + "?" + field + "=5", "{'reason': 'r'}", "not in the query");
                assertRefused(path, "{'%1$s': '5', '%1$s': '6'}".formatted(field), "more than once");
                assertRefused(path, "{'%s': '5', '%S': '6'}".formatted(field, field), "more than once");
                for (String empty : MAY_BE_EMPTY.contains(field) ? List.<String>of() : List.of("null", "''")) {
                    assertRefused(path, "{'reason': 'r', '%s': %s}".formatted(field, empty), "is empty");
                }
            }
        }
        assertThat(site.tables.rows("SELECT COUNT(*) FROM outbox_audit")).isEqualTo(audit);
    }

    @Test
    void aNullThatCannotWidenAnActionCountsAsAbsent() {
        api.act("topics/" + topic + "/pause", "{'reason': null}");
        assertRefused("topics/" + topic + "/resume", "{'payload': null}", "is not known here");
        api.act("topics/" + topic + "/resume", "{'reason': ''}");
    }

    @Test
    void noReadTakesAnUnknownOrRepeatedParameter() {
        for (String call : calls("GET")) {
            String path = path(call);
            assertRefused(api.get(path + "?unknown=1"), "", "is not known here");
            api.contract().parameters(call).forEach((name, isList) -> {
                if (!isList) {
                    assertRefused(api.get(path + "?%1$s=5&%1$s=6".formatted(name)), "", "more than once");
                }
            });
        }
    }
}
