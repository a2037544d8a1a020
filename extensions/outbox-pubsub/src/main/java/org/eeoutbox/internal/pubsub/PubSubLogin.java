package org.eeoutbox.internal.pubsub;

import com.google.api.gax.core.CredentialsProvider;
import com.google.api.gax.core.FixedCredentialsProvider;
import com.google.api.gax.core.NoCredentialsProvider;
import com.google.auth.Credentials;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.ServiceAccountCredentials;
import com.google.common.base.Suppliers;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.eeoutbox.OutboxException;

/** The credentials that a transport's connections share, so that they share a token too. */
final class PubSubLogin {
    private static final String SCOPE = "https://www.googleapis.com/auth/pubsub";

    private PubSubLogin() {}

    static CredentialsProvider of(PubSubUrl url) {
        if (url.isEmulator()) {
            return NoCredentialsProvider.create();
        }
        if (url.keyFile() != null) {
            return FixedCredentialsProvider.create(read(url.keyFile()));
        }
        // Not before the first connection, since the search can ask a metadata server. A failure is not remembered.
        Supplier<Credentials> found = Suppliers.memoize(PubSubLogin::applicationDefault);
        return found::get;
    }

    // The errors quote neither the setting nor the parser's words, since either can be the key itself.
    private static Credentials read(String file) {
        try (InputStream key = Files.newInputStream(Path.of(file))) {
            return parse(key);
        } catch (IOException | IllegalArgumentException e) {
            throw new OutboxException("The file that the Pub/Sub URL names as credentials cannot be read: "
                    + e.getClass().getSimpleName());
        }
    }

    private static Credentials parse(InputStream key) {
        try {
            return ServiceAccountCredentials.fromStream(key).createScoped(SCOPE);
        } catch (IOException | RuntimeException e) {
            throw new OutboxException(
                    "The file that the Pub/Sub URL names as credentials is not a service account's key in JSON."
                            + " Name a file of another kind in GOOGLE_APPLICATION_CREDENTIALS instead");
        }
    }

    private static Credentials applicationDefault() {
        try {
            return GoogleCredentials.getApplicationDefault().createScoped(SCOPE);
        } catch (IOException e) {
            throw new OutboxException("There are no usable application default credentials for Pub/Sub. Check"
                    + " GOOGLE_APPLICATION_CREDENTIALS, or end the URL with ?credentials=<file>");
        }
    }
}
