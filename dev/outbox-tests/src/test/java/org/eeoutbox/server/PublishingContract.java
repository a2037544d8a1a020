package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.jms.Message;
import jakarta.jms.Queue;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The rest of the publishing API, on every server and through the library and the client alike. */
abstract class PublishingContract extends ServerContract {
    private static final String PAST = "2001-01-01T00:00:00Z";
    private static final String FUTURE = "2037-01-01T00:00:00Z";

    private UUID id;

    @BeforeEach
    void drawId() {
        id = UUID.randomUUID();
    }

    private String publishAs(Object payload, Object due) {
        return "publish-as " + topic + " k " + payload + " " + id + " " + due;
    }

    private List<String> scheduled() {
        return app.sql("SELECT payload FROM outbox_pending WHERE topic = '" + topic + "' AND wait_until IS NOT NULL");
    }

    @Test
    void appliedOnceARetriedRequestGivesTheSameEvent() {
        assertThat(app.commit(publishAs(1, PAST))).containsExactly(id.toString());
        app.commit(publishAs(1, PAST));
        assertThat(queue.await(2).stream().flatMap(event -> alone("once stock " + event.id()).stream()))
                .containsExactly("true", "false");
    }

    @Test
    void neverLostTwoEventsOfOneTransactionCannotShareAnId() {
        assertThat(app.commit(credit(), publishAs(1, PAST), "catching " + publishAs(2, PAST))
                        .get(1))
                .startsWith("OutboxException: This transaction has already published");
        assertNothingCommitted();
    }

    @Test
    void atomicACancelCountsIfAndOnlyIfItsTransactionCommits() {
        app.commit(publishAs(1, FUTURE));
        assertThatThrownBy(() -> app.commit("cancel " + id, "throw")).hasMessageContaining("thrown by the script");
        assertThatThrownBy(() -> app.run("cancel " + id)).hasMessageContaining("cancel needs a transaction");
        assertThat(scheduled()).containsExactly("1");
        // The request that published it was retried.
        app.commit(publishAs(1, FUTURE));
        assertThat(app.commit("cancel " + id, "cancel " + id, credit())).containsExactly("true", "false");
        assertThat(scheduled()).isEmpty();
        assertThat(balance()).isOne();
    }

    @Test
    void anEventCanBeCancelledInItsOwnTransactionAndBeScheduledAnew() {
        assertThat(app.commit(publishAs(1, FUTURE), "cancel " + id, publishAs(2, FUTURE)))
                .contains("true");
        assertThat(app.commit("cancel " + id, publishAs(3, FUTURE))).contains("true");
        assertThat(scheduled()).containsExactly("3");
    }

    @Test
    void containedAnOpenCancelHoldsUpNoOtherEventAndALateOneSaysSo() {
        Instant due = Instant.now().plusSeconds(3);
        var open = app.commitLater(
                "await scheduled" + topic, "cancel " + id, "signal cancelled" + topic, "await end" + topic, "throw");
        app.commit(publishAs(3, due), "publish-at " + topic + " k 1 " + due);
        app.run("signal scheduled" + topic, "await cancelled" + topic);
        queue.expect(1);
        app.commit(publish(2));
        queue.expect(1, 2);
        app.run("signal end" + topic);
        assertThatThrownBy(open::join).hasMessageContaining("thrown by the script");
        queue.expect(1, 2, 3);
        assertThat(app.commit("cancel " + id)).containsExactly("false");
    }

    @Test
    void aPlainJmsConsumerGetsThePriorityTheExpiryTheReplyQueueAndTheHeaders() throws Exception {
        app.commit("publish-request " + topic + " k 1 " + FUTURE);
        assertThat(queue.await(1).get(0).headers())
                .containsEntry("x-request-id", "r-1")
                .containsEntry("event.version", 2)
                .doesNotContainKey("x_request_id");
        Message message = queue.messages().get(0);
        assertThat(List.of(
                        message.getJMSPriority(),
                        message.getJMSExpiration(),
                        ((Queue) message.getJMSReplyTo()).getQueueName(),
                        message.getStringProperty("x_request_id")))
                .containsExactly(7, Instant.parse(FUTURE).toEpochMilli(), "replies", "r-1");
    }
}
