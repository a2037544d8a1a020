package org.eeoutbox.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.HexFormat;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.rules.Sha256;
import org.jspecify.annotations.Nullable;

/**
 * What an event carries, or its latest correction, as it is stored. It need not be valid.
 *
 * @param headers JSON text
 */
public record Content(@Nullable Payload payload, @Nullable String headers) {
    /** Differs between any two contents. */
    public String digest() {
        MessageDigest digest = Sha256.create();
        digest.update(((payload == null ? null : payload.contentType()) + "\0" + headers + "\0").getBytes(UTF_8));
        return HexFormat.of().formatHex(digest.digest(payload == null ? new byte[0] : payload.bytes()));
    }
}
