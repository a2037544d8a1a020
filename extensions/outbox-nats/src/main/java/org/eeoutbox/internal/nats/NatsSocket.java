package org.eeoutbox.internal.nats;

import static java.util.Objects.requireNonNull;

import io.nats.client.Options;
import io.nats.client.impl.SocketDataPort;
import java.io.IOException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** The client's socket. Its own takes a trusted certificate of any host, and can hang as it closes. */
public final class NatsSocket extends SocketDataPort {
    private @Nullable Options options;

    public NatsSocket() {}

    @Override
    public void afterConstruct(Options given) {
        super.afterConstruct(given);
        options = given;
    }

    @Override
    public void upgradeToSecure() throws IOException {
        var secure = (SSLSocket)
                requireNonNull(options).getSslContext().getSocketFactory().createSocket(socket, host, port, true);
        SSLParameters parameters = secure.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secure.setSSLParameters(parameters);
        secure.setSoTimeout((int) options.getConnectionTimeout().toMillis());
        secure.startHandshake();
        secure.setSoTimeout(0);
        socket = secure;
        in = secure.getInputStream();
        out = secure.getOutputStream();
        isSecure = true;
    }

    // Nothing that is still unsent is wanted, and TLS would wait for a write that is stuck.
    @Override
    public void close() throws IOException {
        if (socket != null && !socket.isClosed()) {
            socket.setSoLinger(true, 0);
        }
        super.close();
    }
}
