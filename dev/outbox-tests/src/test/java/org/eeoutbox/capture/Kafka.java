package org.eeoutbox.capture;

import java.io.IOException;
import org.eeoutbox.transports.KafkaBroker;

/** One broker for the tests of this package that do not kill it. It stops with the JVM. */
final class Kafka {
    private static KafkaBroker shared;

    private Kafka() {}

    static synchronized KafkaBroker shared() throws IOException {
        if (shared == null) {
            shared = new KafkaBroker();
            shared.start();
        }
        return shared;
    }
}
