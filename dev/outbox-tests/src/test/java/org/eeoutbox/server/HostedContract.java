package org.eeoutbox.server;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;

/** The library on a {@link Host}, deployed once for all of a class's tests. */
@Tag("slow")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class HostedContract extends LibraryContract {
    Host host;

    @Override
    String brokerUrl() {
        return host.brokerUrl;
    }
}
