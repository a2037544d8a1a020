package org.eeoutbox.transports;

import org.junit.jupiter.api.Tag;

@Tag("slow")
class OpenMqIT extends TransportContract<OpenMqBroker> {
    @Override
    OpenMqBroker newBroker() throws Exception {
        return new OpenMqBroker();
    }
}
