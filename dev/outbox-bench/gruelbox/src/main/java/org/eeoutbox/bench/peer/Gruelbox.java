package org.eeoutbox.bench.peer;

import static java.util.Objects.requireNonNull;

import com.gruelbox.transactionoutbox.Dialect;
import com.gruelbox.transactionoutbox.Instantiator;
import com.gruelbox.transactionoutbox.Persistor;
import com.gruelbox.transactionoutbox.Submitter;
import com.gruelbox.transactionoutbox.TransactionManager;
import com.gruelbox.transactionoutbox.TransactionOutbox;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.eeoutbox.bench.Contender;
import org.eeoutbox.bench.Env;
import org.eeoutbox.bench.Event;
import org.eeoutbox.bench.Loop;
import org.jspecify.annotations.Nullable;

/**
 * gruelbox transaction-outbox, unordered: an event goes to a worker right after its commit, and flush() picks
 * up what was missed. This version has no ordered(topic) mode.
 */
public final class Gruelbox implements Contender {

    public interface Destination {
        void send(String key, String json);
    }

    private static final Duration ATTEMPT_FREQUENCY = Duration.ofMinutes(2); // the library's default

    private final ExecutorService workers = Executors.newFixedThreadPool(Env.WORKERS); // unbounded queue: never rejects
    private final TransactionManager transactions;
    private final TransactionOutbox outbox;
    private final Destination scheduled;
    private volatile Clock clock = Clock.systemUTC();
    private volatile boolean relaying;
    private @Nullable Loop flusher;

    public Gruelbox(Env env) {
        Destination jms = env::send;
        transactions = TransactionManager.fromDataSource(env.dataSource());
        outbox = TransactionOutbox.builder()
                .transactionManager(transactions)
                .persistor(Persistor.forDialect(Dialect.POSTGRESQL_9))
                .instantiator(Instantiator.using(type -> jms))
                .submitter(Submitter.withExecutor(task -> {
                    if (relaying) {
                        workers.execute(task);
                    }
                }))
                .attemptFrequency(ATTEMPT_FREQUENCY)
                .clockProvider(() -> clock)
                .serializeMdc(false)
                .build();
        scheduled = outbox.schedule(Destination.class);
    }

    @Override
    public void publish(Event event) {
        transactions.inTransaction(tx -> {
            Env.insertOrder(tx.connection(), event);
            scheduled.send(event.key(), event.json());
        });
    }

    @Override
    public void startRelay() {
        // A missed event only becomes due after the attempt frequency; skip that wait instead of timing it.
        clock = Clock.offset(clock, ATTEMPT_FREQUENCY.plusSeconds(1));
        relaying = true;
        flusher = new Loop(() -> {
            if (!outbox.flush()) {
                Thread.sleep(1000);
            }
        });
    }

    @Override
    public void stopRelay() throws InterruptedException {
        requireNonNull(flusher).stop();
        relaying = false;
    }
}
