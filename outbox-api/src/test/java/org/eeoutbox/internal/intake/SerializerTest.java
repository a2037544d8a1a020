package org.eeoutbox.internal.intake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import jakarta.json.bind.JsonbBuilder;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.eeoutbox.Envelope;
import org.eeoutbox.Event;
import org.eeoutbox.OutboxException;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.rules.RawEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

public class SerializerTest {
    private static final int MAX_BYTES = 4 << 20;
    private static final Serializer SERIALIZER = new Serializer(JsonbBuilder.create(), "/shop", MAX_BYTES);
    private static final Event GOOD = Event.of("payments", "Captured").payload("{}");

    public record Captured(int id, String note) {}

    public static class Loop {
        public Loop next = this;
    }

    private static Envelope sent(Event event) {
        return new EventRules(MAX_BYTES).open(serialize(event), Instant.EPOCH, 1);
    }

    static Stream<Arguments> refusals() {
        return Stream.of(
                arguments(null, "event is null"),
                arguments(Event.of(null, "T").payload("{}"), "topic null"),
                arguments(Event.of("pay ments", "T").payload("{}"), "topic \"pay ments\""),
                arguments(Event.of("a\nb", "T").payload("{}"), "topic \"a b\""),
                arguments(Event.of("a::b", "T").payload("{}"), "topic"),
                arguments(Event.of("", "T").payload("{}"), "1 to 200"),
                arguments(Event.of(".a", "T").payload("{}"), "start with a letter or digit"),
                arguments(Event.of("café", "T").payload("{}"), "A-Z a-z"),
                arguments(Event.of("a".repeat(201), "T").payload("{}"), "1 to 200"),
                arguments(Event.of("activemq.management", "T").payload("{}"), "reserved"),
                arguments(Event.of("t", " ").payload("{}"), "type is missing"),
                arguments(Event.of("t", "a\rb").payload("{}"), "control character"),
                arguments(Event.of("t", "T"), "needs one payload"),
                arguments(GOOD.id(new UUID(0, 0)), "all zeros"),
                arguments(
                        GOOD.header("a-b", 1).header("a.b", 2),
                        "\"a.b\" and \"a-b\" would both be the JMS property a_b"),
                arguments(GOOD.priority(10), "from 0 to 9"),
                arguments(GOOD.priority(-1), "from 0 to 9"),
                arguments(GOOD.expiresAt(Instant.MAX), "is the expiry"),
                arguments(GOOD.header("JMSExpiration", 1_800_000_000), "in milliseconds"),
                arguments(
                        GOOD.expiresAt(Instant.parse("2030-01-01T00:00:00Z"))
                                .notBefore(Instant.parse("2031-01-01T00:00:00Z")),
                        "is not due until"),
                arguments(GOOD.replyTo("jndi:java:app/jms/Replies"), "is the reply-to destination"),
                arguments(GOOD.replyTo("activemq.management"), "is the reply-to destination"),
                arguments(GOOD.key(""), "key is empty"),
                arguments(GOOD.key("k".repeat(256)), "limit is 255"),
                arguments(GOOD.key("a\0"), "key contains U+0000"),
                arguments(GOOD.key("a\uD83D"), "key contains a lone surrogate"),
                arguments(GOOD.tenant(""), "tenant"),
                arguments(GOOD.traceparent("abc"), "W3C"),
                arguments(GOOD.notBefore(Instant.MAX), "notBefore"),
                arguments(GOOD.payload("\"\0\""), "payload contains U+0000"),
                arguments(GOOD.payload(new Captured(1, "\uDC00")), "payload contains a lone surrogate"),
                arguments(GOOD.payload("\uFEFF{}"), "byte order mark"),
                arguments(GOOD.payload("[".repeat(100_000)), "nested more than 500"),
                arguments(GOOD.payload('"' + "é".repeat(2 << 20) + '"'), "4194306 bytes"),
                arguments(GOOD.payload(new Loop()), "JSON-B cannot write"),
                arguments(GOOD.payload(new byte[1]), "needs a content type"),
                arguments(GOOD.payload(new byte[1], "binary"), "content type \"binary\""),
                arguments(GOOD.payload(new byte[1], null), "content type is missing"),
                arguments(GOOD.payload(new byte[] {-1}, "text/plain"), "charset \"UTF-8\""),
                arguments(GOOD.payload(new byte[] {'{'}, "Application/JSON"), "not valid JSON"),
                arguments(GOOD.header("big", "x".repeat(200 * 1024)), "header \"big\" passes the limit"),
                arguments(GOOD.header("n", Double.NaN), "header \"n\" must be"),
                arguments(GOOD.header("n", BigDecimal.ONE), "java.math.BigDecimal"),
                arguments(GOOD.header("n", null), "but is null"),
                arguments(GOOD.header("n", "\0"), "header \"n\" contains U+0000"),
                arguments(GOOD.header("n", "\uD83D"), "header \"n\" contains a lone surrogate"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("refusals")
    void aBadEventIsRefusedWithItsCause(Event event, String cause) {
        assertThatThrownBy(() -> serialize(event))
                .isInstanceOf(OutboxException.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " ",
                "{",
                "{} x",
                "{}{}",
                "1 2",
                "1,2",
                "1],[2",
                "1]",
                "{'a':1}",
                "{\"a\":1,}",
                "[1,]",
                "nul",
                "01",
                "secret"
            })
    void malformedJsonIsRefusedWithoutQuotingIt(String json) {
        assertThatThrownBy(() -> serialize(GOOD.payload(json)))
                .isInstanceOf(OutboxException.class)
                .hasMessageContaining("not valid JSON")
                .hasMessageNotContaining("secret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", " {\"a\" : 1.50 }\r\n", "1e400", "null", "\"\\u0000\"", "[\"😀 支払い\"]"})
    void jsonTextIsSentUnchanged(String json) {
        assertThat(sent(GOOD.payload(json)).payload().text()).isEqualTo(json);
    }

    @Test
    void jsonMayBeAsDeepAndAsLargeAsTheLimits() {
        String deep = "[".repeat(500) + "]".repeat(500);
        String large = '"' + "x".repeat((4 << 20) - 2) + '"';
        assertThat(sent(GOOD.payload(deep)).payload().text()).isEqualTo(deep);
        assertThat(sent(GOOD.payload(large)).payload().text()).hasSize(4 << 20);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "x trace",
                "é",
                "ce-id",
                "cloudEvents:id",
                "Content-Type",
                "x-death",
                "Nats-Rollup",
                "1a",
                "AND",
                "and",
                "JMSXGroupID",
                "_AMQ_DUPL_ID",
                "cloudEvents_id",
                "ce_id",
                "BCC",
                ""
            })
    void aHeaderNameThatSomeBrokerCannotCarryIsRefused(String name) {
        assertThatThrownBy(() -> serialize(GOOD.header(name, "v")))
                .hasMessageMatching("The header \"\\Q" + name + "\\E\" is (reserved|not a valid name): .+");
    }

    @Test
    void headersKeepTheirTypes() {
        Map<String, Object> headers = Map.of(
                "text",
                "5 😀",
                "flag",
                true,
                "small",
                5,
                "smallLong",
                5L,
                "big",
                Long.MIN_VALUE,
                "whole",
                12345678.0,
                "tiny",
                1e-9);
        Event event = GOOD;
        for (var header : headers.entrySet()) {
            event = event.header(header.getKey(), header.getValue());
        }
        assertThat(sent(event).headers()).isEqualTo(headers);
        assertThat(GOOD.headers()).isEmpty();
    }

    @Test
    void theContentTypeDecidesBetweenTextAndBytes() {
        byte[] latin = {(byte) 0xE9};
        assertThat(sent(GOOD.payload(new Captured(1, "n"))).payload())
                .isEqualTo(Payload.of("{\"id\":1,\"note\":\"n\"}", Payload.JSON));
        assertThat(sent(GOOD.payload(latin, "Text/Plain; Charset=\"ISO-8859-1\""))
                        .payload()
                        .text())
                .isEqualTo("é");
        assertThat(sent(GOOD.payload("1".getBytes(UTF_8), "application/vnd.a+json"))
                        .payload()
                        .text())
                .isEqualTo("1");
        assertThat(sent(GOOD.payload(latin, "image/png")).payload()).isEqualTo(Payload.of(latin, "image/png"));
    }

    @Test
    void anIdIsAVersion7UuidOfThePresentTime() {
        long before = System.currentTimeMillis();
        UUID id = sent(GOOD).id();
        assertThat(List.of(id.version(), id.variant())).containsExactly(7, 2);
        assertThat(id.getMostSignificantBits() >>> 16).isBetween(before, System.currentTimeMillis());
    }

    private static RawEvent serialize(Event event) {
        return SERIALIZER.serialize(event);
    }
}
