package org.eeoutbox.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.eeoutbox.Envelope;
import org.eeoutbox.Event;
import org.eeoutbox.OnEvent;
import org.eeoutbox.Unprocessable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class TestHandlersTest {
    public record Paid(int cents) {}

    public static class Stock {
        final List<Object> seen = new ArrayList<>();
        final RecordingOutbox outbox = new RecordingOutbox();

        @OnEvent(consumer = "stock", topic = "payments", type = "Paid")
        public void reserve(Envelope event, Paid paid) throws IOException {
            if (paid.cents() < 0) {
                throw new IOException("negative");
            }
            seen.add(event.key() + " " + paid.cents());
            outbox.publish(Event.of("labels", "Printed").payload(new byte[] {7}, "image/png"));
        }

        @OnEvent(consumer = "stock", topic = "labels")
        public void stick(byte[] label) {
            seen.add(label[0]);
        }
    }

    private final Stock stock = new Stock() {};
    private final TestHandlers handlers = TestHandlers.of(stock);

    private static Event paid(Object payload) {
        return Event.of("payments", "Paid").key("k").payload(payload);
    }

    @Test
    void whatWasPublishedIsAppliedOnceWithAllThatFollowsFromIt() throws Exception {
        stock.outbox.publish(paid(new Paid(5)));
        stock.outbox.publish(Event.of("payments", "Other").payload(1));
        assertThat(handlers.deliver(stock.outbox)).isEqualTo(2);
        assertThat(handlers.deliver(stock.outbox)).isZero();
        assertThat(stock.seen).containsExactly("k 5", (byte) 7);
    }

    @Test
    void aHandlersOwnExceptionAMisfitAndATypoEachReachTheTest() {
        assertThatThrownBy(() -> handlers.deliver(paid(new Paid(-1)))).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> handlers.deliver(paid("{\"cents\": \"many\"}")))
                .isInstanceOf(Unprocessable.class);
        assertThatThrownBy(() -> handlers.deliver(paid("null"))).isInstanceOf(Unprocessable.class);
        assertThatThrownBy(() -> handlers.deliver(Event.of("payments", "Payed").payload(1)))
                .hasMessageContaining("No handler takes the type Payed");
    }

    static Stream<Arguments> wrong() {
        return Stream.of(
                Arguments.of("must be public", new Object() {
                    @OnEvent(consumer = "c", topic = "t")
                    void take(String text) {}
                }),
                Arguments.of("must return void", new Object() {
                    @OnEvent(consumer = "c", topic = "t")
                    public boolean take(String text) {
                        return true;
                    }
                }),
                Arguments.of("must take the payload", new Object() {
                    @OnEvent(consumer = "c", topic = "t")
                    public void take() {}
                }),
                Arguments.of("must take the payload", new Object() {
                    @OnEvent(consumer = "c", topic = "t")
                    public void take(String text, Paid paid) {}
                }),
                Arguments.of("cannot take a org.eeoutbox.Event", new Object() {
                    @OnEvent(consumer = "c", topic = "t")
                    public void take(Event event) {}
                }),
                Arguments.of("is wrong. The topic", new Object() {
                    @OnEvent(consumer = "c", topic = "a b")
                    public void take(String text) {}
                }),
                Arguments.of("has a space", new Object() {
                    @OnEvent(consumer = "c", topic = "t", type = "Paid ")
                    public void take(String text) {}
                }),
                Arguments.of("and Stock.reserve take the same", new Object() {
                    @OnEvent(consumer = "stock", topic = "payments")
                    public void take(String text) {}
                }));
    }

    @ParameterizedTest
    @MethodSource("wrong")
    void aWrongMethodIsNamed(String mistake, Object bean) {
        assertThatThrownBy(() -> TestHandlers.of(new Stock(), bean))
                .hasMessageContaining(bean.getClass().getName() + ".take " + mistake);
    }
}
