package org.eeoutbox.internal.pubsub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.eeoutbox.OutboxException;
import org.eeoutbox.spi.BrokerSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** These only read settings, and open no connection. */
class PubSubSettingsTest {
    @Test
    void aUrlMeansTlsUnlessItNamesAnEmulator() {
        assertThat(PubSubUrl.parse("pubsub://localhost/acme.com:shop/"))
                .isEqualTo(new PubSubUrl("localhost", 443, "acme.com:shop", false, null));
        assertThat(PubSubUrl.parse("pubsub://localhost:8443/shop?credentials=/my keys/a.json"))
                .isEqualTo(new PubSubUrl("localhost", 8443, "shop", false, "/my keys/a.json"));
        assertThat(PubSubUrl.parse("pubsub://localhost:8085/shop?emulator=true"))
                .isEqualTo(new PubSubUrl("localhost", 8085, "shop", true, null));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pubsub://shop",
                "pubsub://localhost:70000/shop",
                "pubsub://ann:secret@localhost/shop",
                "pubsub://localhost/shop?key=secret",
                "pubsub://localhost/shop?credentials=secret&emulator=true"
            })
    void aUrlThatCannotBeReadIsRefusedWithoutQuotingIt(String url) {
        assertThatThrownBy(() -> PubSubUrl.parse(url))
                .isInstanceOf(OutboxException.class)
                .hasMessageContaining("cannot be read")
                .hasMessageNotContaining("secret");
    }

    @Test
    void orderedByKeyTheGlobalEndpointIsRefused() {
        assertThatThrownBy(() -> PubSubUrl.parse("pubsub://PubSub.googleapis.com:443/shop"))
                .hasMessageContaining("one region");
    }

    @Test
    void aPasswordIsRefused() {
        var settings =
                new BrokerSettings("pubsub://127.0.0.1/shop?emulator=true", null, "secret", Duration.ofSeconds(1));
        assertThatThrownBy(() -> new PubSubProvider().create(settings))
                .hasMessageContaining("no user or password")
                .hasMessageNotContaining("secret");
    }

    @Test
    void aKeyFileThatIsMissingOrWrongIsRefusedWithoutQuotingIt(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("secret.json");
        var url = new PubSubUrl("127.0.0.1", 443, "shop", false, file.toString());
        assertThatThrownBy(() -> PubSubLogin.of(url))
                .hasMessageContaining("NoSuchFile")
                .hasMessageNotContaining("secret")
                .hasNoCause();
        Files.writeString(file, "{\"type\": \"secret\"}");
        assertThatThrownBy(() -> PubSubLogin.of(url))
                .hasMessageContaining("not a service account's key")
                .hasMessageNotContaining("secret")
                .hasNoCause();
    }
}
