package org.eeoutbox.internal.pubsub;

import com.google.api.gax.core.CredentialsProvider;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.function.Function;
import org.eeoutbox.OutboxException;
import org.eeoutbox.spi.BrokerConnection;
import org.eeoutbox.spi.BrokerSettings;
import org.eeoutbox.spi.Source;
import org.eeoutbox.spi.Subscription;
import org.eeoutbox.spi.Transport;
import org.eeoutbox.spi.TransportProvider;

/** Sends to and receives from Google Pub/Sub, at {@code pubsub://europe-west1-pubsub.googleapis.com/my-project}. */
public final class PubSubProvider implements TransportProvider {
    public PubSubProvider() {}

    @Override
    public Set<String> schemes() {
        return Set.of("pubsub");
    }

    @Override
    public Transport create(BrokerSettings settings) {
        PubSubUrl url = PubSubUrl.parse(settings.url());
        if (settings.user() != null || settings.password() != null) {
            throw new OutboxException("Pub/Sub takes no user or password. Remove them, and use the application default"
                    + " credentials or end the URL with ?credentials=<file>");
        }
        return new PubSubTransport(url, PubSubLogin.of(url), settings.sendTimeout());
    }

    private record PubSubTransport(PubSubUrl url, CredentialsProvider login, Duration timeout) implements Transport {
        @Override
        public BrokerConnection connect() throws IOException {
            return open(PubSubConnection::new);
        }

        @Override
        public boolean keepsOrder() {
            return true;
        }

        @Override
        public Subscription subscribe(Source source) throws IOException {
            if (source.isTopic()) {
                throw new OutboxException("The outbox creates no subscription in Pub/Sub. Create one for the topic "
                        + source.name() + " with message ordering, and receive from queue:<the subscription's name>");
            }
            return open(client -> new PubSubSubscription(client, source.name()));
        }

        private <T> T open(Function<PubSubClient, T> user) throws IOException {
            var client = new PubSubClient(url, login, timeout);
            try {
                return user.apply(client);
            } catch (RuntimeException e) {
                client.close();
                throw e;
            }
        }
    }
}
