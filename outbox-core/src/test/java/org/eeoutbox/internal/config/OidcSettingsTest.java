package org.eeoutbox.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OidcSettingsTest {
    private static Settings read(String key, String value) {
        var all = new HashMap<>(Map.of(
                "outbox.broker.url",
                "none",
                "outbox.login",
                " OIDC",
                "outbox.oidc.issuer",
                "https://login.example.com/realms/Shop",
                "outbox.oidc.client-id",
                "outbox",
                "outbox.oidc.client-secret",
                "hush"));
        all.put("outbox." + key, value);
        return Settings.read(all, "app");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                " https://login.example.com/realms/Shop/\r\n",
                "HTTPS://Login.Example.com/realms/Shop",
                "https://login.example.com/realms/Shop/.well-known/openid-configuration"
            })
    void anIssuerIsReadAsPeoplePasteIt(String pasted) {
        assertThat(read("oidc.issuer", pasted).oidc().issuer()).isEqualTo("https://login.example.com/realms/Shop");
    }

    @ParameterizedTest
    @CsvSource({
        "oidc.issuer, http://login.example.com, https://",
        "oidc.issuer, login.example.com, whole URL",
        "oidc.client-secret, '', needs outbox.oidc.issuer",
        "login, outbox, would be ignored",
        "oidc.tenants-claim, '', names no claim",
        "destination-prefix, my env., up to 40",
        "destination-prefix, activemq., up to 40"
    })
    void aMistakeIsNamedAndTheSecretIsNot(String key, String value, String cause) {
        assertThatThrownBy(() -> read(key, value)).hasMessageContaining(cause).hasMessageNotContaining("hush");
    }
}
