package org.eeoutbox.capture;

import org.eeoutbox.testing.Shared;
import org.eeoutbox.transports.KafkaBroker;

/** One broker for the tests of this package that do not kill it. */
final class Kafka {
    private static final Shared<KafkaBroker> SHARED = new Shared<>(
            () -> {
                var broker = new KafkaBroker();
                broker.start();
                return broker;
            },
            KafkaBroker::close);

    private Kafka() {}

    static KafkaBroker shared() {
        return SHARED.get();
    }
}
