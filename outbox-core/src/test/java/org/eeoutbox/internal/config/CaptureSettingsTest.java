package org.eeoutbox.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.internal.config.ConsumerSettingsTest.read;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CaptureSettingsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "debezium:public.outboxevent",
                " Debezium : Public.OutboxEvent\r",
                "\u00a0DEBEZIUM:public.outboxevent\u00a0"
            })
    void aSourceIsTheSameHoweverItIsWritten(String from) {
        assertThat(read("OUTBOX_CAPTURE_ORDERS_FROM=" + from + ";;OUTBOX_CAPTURE_ORDERS_FORMAT= Debezium ")
                        .captures())
                .singleElement()
                .hasToString("debezium:public.outboxevent")
                .extracting(CaptureSettings::name, CaptureSettings::format)
                .containsExactly("orders", Format.DEBEZIUM);
    }

    @Test
    void aCollectionIsTakenOutOfItsUrl() {
        assertThat(read("outbox.capture.m.from=MongoDB://a:1,b:2/Shop.outbox.events?replicaSet=rs")
                        .captures())
                .singleElement()
                .extracting(CaptureSettings::url, CaptureSettings::table)
                .containsExactly("mongodb://a:1,b:2/?replicaSet=rs", "Shop.outbox.events");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            outbox.capture.c.from=debezium:outboxevent | must be debezium:<schema.table>
            outbox.capture.c.from=tram:a.b; DROP TABLE c | must be debezium:<schema.table>
            outbox.capture.c.from=mongodb://ann:secret@host/shop.events | with any login in outbox.capture.c.user
            outbox.capture.c.format=tram | outbox.capture.c.from must be
            outbox.capture.c.from=tram:a.b;;outbox.capture.c.format=avro | cloudevents
            outbox.capture.c.from=tram:a.b;;outbox.capture.c.password=secret | password is not for a capture from tram
            outbox.capture.c.from=tram:a.b;;outbox.capture.c.outbox-id=one | its outbox id
            outbox.capture.c.from=tram:a.b;;outbox.capture.d.from=TRAM:A.B | Two captures would share
            outbox.capture.c.from=tram:a.b;;outbox.receive.c.from=queue:q | both named c
            """)
    void whatIsWrongIsNamedWithoutAPassword(String settings, String message) {
        assertThatThrownBy(() -> read(settings)).hasMessageContaining(message).hasMessageNotContaining("secret");
    }
}
