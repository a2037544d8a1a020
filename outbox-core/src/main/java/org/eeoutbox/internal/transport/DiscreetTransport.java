package org.eeoutbox.internal.transport;

import org.eeoutbox.internal.config.Broker;
import org.eeoutbox.internal.rules.Secrets;
import org.eeoutbox.spi.BrokerConnection;
import org.eeoutbox.spi.Source;
import org.eeoutbox.spi.Subscription;
import org.eeoutbox.spi.Transport;

/** Takes a broker's secrets out of the errors of connecting, which is when a client reads its URL and its login. */
public final class DiscreetTransport implements Transport {
    private final Transport transport;
    private final Secrets secrets;

    public DiscreetTransport(Transport transport, Broker broker) {
        this.transport = transport;
        secrets = new Secrets(broker.password(), broker.url());
    }

    @Override
    public BrokerConnection connect() throws Exception {
        return secrets.hideIn(transport::connect);
    }

    @Override
    public Subscription subscribe(Source source) throws Exception {
        return secrets.hideIn(() -> transport.subscribe(source));
    }

    @Override
    public boolean isAtomic() {
        return transport.isAtomic();
    }

    @Override
    public boolean keepsOrder() {
        return transport.keepsOrder();
    }

    @Override
    public int maxMessages() {
        return transport.maxMessages();
    }

    @Override
    public void close() {
        transport.close();
    }
}
