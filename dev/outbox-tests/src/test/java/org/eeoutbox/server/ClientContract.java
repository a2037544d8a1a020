package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.eeoutbox.testing.TestApp;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Our archive as it is built, and an application that is deployed apart from it. */
@Tag("slow")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ClientContract extends PublishingContract {
    Host host;

    @Override
    TestApp app() {
        return host.app("/app");
    }

    @Override
    String brokerUrl() {
        return host.brokerUrl;
    }

    @Override
    List<String> alone(String step) {
        return app.commit(step);
    }

    @Test
    void theInboxAsksForATransaction() {
        assertThatThrownBy(() -> app.run("once stock " + topic)).hasMessageContaining("inbox needs a transaction");
    }

    @Test
    void atomicARefusalByTheOtherDeploymentIsTheApplicationsOwnExceptionAndRollsBack() {
        assertThat(app.commit(credit(), "catching " + publish('"' + "x".repeat(4 << 20) + '"'))
                        .get(0))
                .startsWith("OutboxException: The payload has");
        assertNothingCommitted();
    }

    @Test
    void theWebModuleWorks() {
        host.assertTheWebModuleWorks();
    }
}
