package org.eeoutbox.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConsumerSettingsTest {
    /** Settings are separated by two semicolons. */
    static Settings read(String settings) {
        var properties = new HashMap<>(Map.of("outbox.broker.url", "tcp://localhost:61616"));
        Stream.of(settings.split(";;"))
                .map(pair -> pair.split("=", 2))
                .forEach(pair -> properties.put(pair[0], pair[1]));
        return Settings.read(properties, "shop");
    }

    @ParameterizedTest
    @ValueSource(strings = {"queue:a, topic:B", "queue:a,topic:B", " Queue : a ,  TOPIC:B, ", "queue:a,\u00a0topic:B"})
    void aListOfDestinationsIsReadHoweverItIsWritten(String list) {
        assertThat(read("OUTBOX_ROUTE_T_DESTINATION=" + list).routes().get("t"))
                .map(Route::label)
                .containsExactly("queue:a", "topic:B");
    }

    @Test
    void aReceiverHasItsNameAsItsTopicAndKeepsItsTokenToItself() {
        assertThat(
                        read("OUTBOX_RECEIVE_ORDERS_FROM= Topic: News ;;outbox.receive.far.from=HTTPS://shop/outbox/v1/events/?topic=a,b;;outbox.receive.far.token=eeo_1 ;;outbox.receive.far.topic=Pay")
                                .receivers())
                .extracting(ReceiverSettings::topic, Object::toString, ReceiverSettings::token)
                .containsExactly(
                        tuple("Pay", "HTTPS://shop/outbox/v1/events?topic=a,b", "eeo_1"),
                        tuple("orders", "topic:News", null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            outbox.route.t.destination=queue:a, b | write queue:<name>
            outbox.route.t.destination=queue:a queue:b | put a comma
            outbox.route.t.destination=queue:a;queue:b | put a comma
            outbox.route.t.destination=queue:a, Queue:a | each destination once
            outbox.route.t.destination=queue:a, none | destinations without it
            outbox.route.t.transport=default, default | one for each destination
            outbox.receive.r.topic=t | outbox.receive.r.from must be
            outbox.receive.r.from=orders | write one queue:<name>
            outbox.receive.r.from=queue:a, queue:b | write one queue:<name>
            outbox.receive.r.from=queue:a;;outbox.receive.s.from=queue:a | Two receivers would share
            outbox.receive.r.from=queue:a;;outbox.broker.url=none | needs a broker
            outbox.receive.r.from=queue:a;;outbox.receive.r.transport=far | outbox.transport.far.url is not set
            outbox.receive.r.from=http://shop/v1/events | a feed needs a token
            outbox.receive.r.from=http://shop/outbox;;outbox.receive.r.token=eeo_hush | whole URL
            outbox.receive.r.from=http://ann:hush@shop/v1/events | with its token in
            outbox.receive.r.from=http://shop/v1/events;;outbox.receive.r.token=Bearer eeo_hush | give it alone
            outbox.handler.timeout=60 | with its unit
            """)
    void aMistakeIsNamedWithItsFix(String settings, String fix) {
        assertThatThrownBy(() -> read(settings)).hasMessageContaining(fix).hasMessageNotContaining("hush");
    }
}
