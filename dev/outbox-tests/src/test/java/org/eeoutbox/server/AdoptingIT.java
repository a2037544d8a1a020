package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** What {@code docs/adopting.md} says of an application's build. */
class AdoptingIT {
    @Test
    void theLibraryBringsOnlyTheArtemisClientAndWhatThatNeeds() {
        assertThat(Archives.library())
                .extracting(jar -> jar.getName().replaceFirst("^(netty|artemis|outbox).*|-\\d.*", "$1"))
                .containsOnly(
                        "outbox",
                        "artemis",
                        "netty",
                        "commons-beanutils",
                        "commons-collections",
                        "commons-logging",
                        "slf4j-api",
                        "pem-keystore",
                        "asn-one");
    }
}
