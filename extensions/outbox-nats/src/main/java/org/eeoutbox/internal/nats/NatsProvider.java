package org.eeoutbox.internal.nats;

import static java.util.Objects.requireNonNullElse;

import io.nats.client.AuthenticationException;
import io.nats.client.Connection;
import io.nats.client.ErrorListener;
import io.nats.client.Nats;
import io.nats.client.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.spi.BrokerConnection;
import org.eeoutbox.spi.BrokerSettings;
import org.eeoutbox.spi.Source;
import org.eeoutbox.spi.Subscription;
import org.eeoutbox.spi.Transport;
import org.eeoutbox.spi.TransportProvider;
import org.jspecify.annotations.Nullable;

/** Sends to and receives from JetStream, at {@code nats://host:4222,other:4222} or, with TLS, {@code tls://}. */
public final class NatsProvider implements TransportProvider {
    private static final String SERVER = "[^\\s/?@,:]+(?::\\d{1,5})?";

    // NATS's own tools repeat the scheme before each server.
    private static final Pattern URL = Pattern.compile(
            "(nats|tls)://(" + SERVER + "(?:\\s*,\\s*(?:\\1://)?" + SERVER + ")*)/?(?:\\?credentials=(.+))?",
            Pattern.CASE_INSENSITIVE);

    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);

    public NatsProvider() {}

    @Override
    public Set<String> schemes() {
        return Set.of("nats", "tls");
    }

    @Override
    public Transport create(BrokerSettings settings) {
        // Once now, so that a wrong URL is refused at start.
        options(settings);
        return new Transport() {
            @Override
            public BrokerConnection connect() throws IOException, InterruptedException {
                return new NatsConnection(open(settings));
            }

            @Override
            public Subscription subscribe(Source source) throws Exception {
                Connection connection = open(settings);
                try {
                    return new NatsSubscription(connection, source);
                } catch (Exception e) {
                    NatsConnection.close(connection);
                    throw e;
                }
            }
        };
    }

    // With options of its own, since those hold the threads that end with a connection.
    private static Connection open(BrokerSettings settings) throws IOException, InterruptedException {
        var reason = new AtomicReference<@Nullable Exception>();
        // In place of the client's listener, which logs each failure. The relay decides how often that is done.
        var listener = new ErrorListener() {
            @Override
            public void exceptionOccurred(Connection connection, Exception e) {
                reason.set(e);
            }
        };
        try {
            return Nats.connect(options(settings).errorListener(listener).build());
        } catch (IOException e) {
            // The client tells why only to the listener.
            throw e instanceof AuthenticationException ? e : new IOException(e.getMessage(), reason.get());
        }
    }

    private static Options.Builder options(BrokerSettings settings) {
        Matcher url = URL.matcher(settings.url());
        if (!url.matches()) {
            throw new OutboxException(
                    "The NATS URL cannot be read. Write nats://host:4222,other:4222 or tls://host:4222, with any login in the user and password settings or as ?credentials=<file>");
        }
        Options.Builder options = new Options.Builder()
                .servers(Stream.of(url.group(2).split(","))
                        .map(server -> url.group(1) + "://" + server.strip().replaceFirst(".*://", ""))
                        .toArray(String[]::new))
                .connectionName("ee-outbox")
                // A refused login is reported only when this is over, and must come before the relay's deadline.
                .connectionTimeout(
                        Collections.min(List.of(settings.sendTimeout().dividedBy(2), CONNECT_TIMEOUT)))
                .dataPortType(NatsSocket.class.getName())
                // This mode keeps the host's name, which its certificate has.
                .hostnameResolveMode(Options.HostnameResolveMode.HappyEyeballs)
                // The client would send what it had buffered on a new connection, however late that is.
                .noReconnect()
                .maxMessagesInOutgoingQueue(0)
                .reportNoResponders();
        if (url.group(1).equals("tls")) {
            options.sslContext(defaultTls());
        }
        if (url.group(3) != null) {
            if (!Files.isReadable(Path.of(url.group(3)))) {
                // Any other value can be the credentials themselves.
                String file = url.group(3).endsWith(".creds") ? Text.quote(url.group(3)) : "in a file";
                throw new OutboxException("The NATS URL names the credentials " + file + ", which cannot be read");
            }
            options.authHandler(Nats.credentials(url.group(3)));
        }
        char[] password = requireNonNullElse(settings.password(), "").toCharArray();
        if (settings.user() != null) {
            return options.userInfo(settings.user().toCharArray(), password);
        }
        return password.length == 0 ? options : options.token(password);
    }

    private static SSLContext defaultTls() {
        try {
            return SSLContext.getDefault();
        } catch (NoSuchAlgorithmException e) {
            throw new OutboxException("The JVM's key store or trust store cannot be read", e);
        }
    }
}
