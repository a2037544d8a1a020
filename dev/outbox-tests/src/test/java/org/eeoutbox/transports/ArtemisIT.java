package org.eeoutbox.transports;

import org.junit.jupiter.api.Tag;

@Tag("slow")
class ArtemisIT extends TransportContract<ArtemisBroker> {
    @Override
    ArtemisBroker newBroker() {
        return new ArtemisBroker(false);
    }
}
