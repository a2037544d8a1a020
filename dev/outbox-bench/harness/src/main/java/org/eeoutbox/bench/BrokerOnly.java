package org.eeoutbox.bench;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The broker's limit: no database; one transacted session sends from memory in batches of up to 500. */
public final class BrokerOnly implements Contender {

    private final BlockingQueue<Event> pending = new LinkedBlockingQueue<>(100_000);
    private final Env.Sender sender;
    private @Nullable Loop relay;

    public BrokerOnly(Env env) {
        sender = env.transactedSender();
    }

    @Override
    public void publish(Event event) throws InterruptedException {
        pending.put(event);
    }

    @Override
    public void startRelay() {
        relay = new Loop(this::sendBatch);
    }

    private void sendBatch() throws Exception {
        Event first = pending.poll(100, TimeUnit.MILLISECONDS);
        if (first == null) {
            return;
        }
        List<Event> batch = new ArrayList<>(List.of(first));
        pending.drainTo(batch, Env.BATCH - 1);
        batch.forEach(event -> sender.send(event.key(), event.json()));
        sender.commit();
    }

    @Override
    public void stopRelay() throws InterruptedException {
        requireNonNull(relay).stop();
    }
}
