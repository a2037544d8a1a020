package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eeoutbox.testing.LocalHandlers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an application that has the library in its own archive can also rely on. */
abstract class LibraryContract extends PublishingContract {

    /** The inbox starts the transaction. */
    @Override
    List<String> alone(String step) {
        return app.run(step);
    }

    @Test
    void theOperatorsBeansRefuseACallerWithoutARole() {
        assertThatThrownBy(() -> app.run("pause " + topic)).hasMessageContaining("EJBAccessException");
        assertThatThrownBy(() -> app.run("status")).hasMessageContaining("EJBAccessException");
        app.commit(publish(1));
        queue.expect(1);
    }

    private void expectEffects(String consumer, Object... payloads) {
        eventually(() -> assertThat(
                        app.sql("SELECT payload FROM test_effect WHERE consumer = '%s' AND event_key = '%s' ORDER BY id"
                                .formatted(consumer, account)))
                .isEqualTo(Stream.of(payloads).map(Object::toString).toList()));
    }

    private String post(int number, String then) {
        return "publish ledger %s {\"number\":%s,\"then\":\"%s\"}".formatted(account, number, then);
    }

    @Test
    void appliedInOrderHandlersOfEveryKindOfBeanWriteThroughTheirOwnUnits() {
        app.sql(LocalHandlers.EFFECTS);
        app.commit(IntStream.rangeClosed(1, 50)
                .mapToObj(n -> post(n, n == 50 ? "publish" : ""))
                .toArray(String[]::new));
        app.commit("publish books " + account + " [1,2]", "publish mirror " + account + " {\"number\":7}");
        expectEffects("ledger", IntStream.rangeClosed(1, 51).boxed().toArray());
        expectEffects("books", 1, 2);
        expectEffects("mirror", 7);
    }

    @ParameterizedTest
    @CsvSource({
        "refuse, Refused",
        "error, thrown by the handler",
        "doom, marked for rollback",
        "fail-at-commit, (?i)too long|rollback"
    })
    void appliedOnceAHandlersFailureRollsBackItsEffectAndItsMark(String then, String error) {
        app.sql(LocalHandlers.EFFECTS);
        String id = app.commit(post(1, then), post(2, "")).get(0);
        eventually(() -> assertThat(app.sql(
                        "SELECT error FROM outbox_held WHERE event_key = '" + account + "' ORDER BY log_position"))
                .satisfiesExactly(
                        first -> assertThat(first).containsPattern(error),
                        held -> assertThat(held).isEqualTo("null")));
        expectEffects("ledger");
        assertThat(app.sql("SELECT 1 FROM outbox_inbox WHERE event_id = '" + id + "'"))
                .isEmpty();
    }

    @Test
    void aPayloadThatDoesNotFitAndAnEjbsUnprocessableParkAtOnce() {
        app.sql(LocalHandlers.EFFECTS);
        app.commit("publish ledger " + account + " {\"number\":\"one\"}", "publish books " + account + " [5,0]");
        eventually(() -> assertThat(app.sql("SELECT state, attempts, error FROM outbox_held WHERE event_key = '"
                        + account + "' ORDER BY log_position"))
                .satisfiesExactly(
                        misfit -> assertThat(misfit)
                                .startsWith("PARKED 1 The payload does not fit the Posting that Ledger.post takes"),
                        refused -> assertThat(refused).isEqualTo("PARKED 1 Nothing to keep")));
        expectEffects("books");
    }

    @Test
    void aConverterReadsThroughItsOwnUnit() {
        app.sql(
                "INSERT INTO outbox_lane (kind, topic, target, transport, converter, owner) VALUES ('DESTINATION', '%1$s', 'queue:%1$s', 'default', 'balances', 'another')"
                        .formatted(topic));
        app.commit("publish " + topic + " " + account + " 1");
        assertThat(queue.await(1).get(0).headers()).containsEntry("known", true);
    }
}
