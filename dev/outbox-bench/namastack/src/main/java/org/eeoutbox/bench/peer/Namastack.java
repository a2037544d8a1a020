package org.eeoutbox.bench.peer;

import io.namastack.outbox.Outbox;
import io.namastack.outbox.OutboxProcessingScheduler;
import io.namastack.outbox.handler.OutboxRecordMetadata;
import io.namastack.outbox.handler.OutboxTypedHandler;
import javax.sql.DataSource;
import org.eeoutbox.bench.Contender;
import org.eeoutbox.bench.Env;
import org.eeoutbox.bench.Event;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.support.TransactionTemplate;

/** Namastack Outbox with its JDBC starter: polls for keys, then one worker sends each key's events in order. */
public final class Namastack implements Contender {

    private final DataSource dataSource;
    private final TransactionTemplate transactions;
    private final Outbox outbox;
    private final OutboxProcessingScheduler scheduler;

    public Namastack(Env env) {
        dataSource = env.dataSource();
        var context = new SpringApplicationBuilder(App.class)
                .initializers(c -> {
                    c.getBeanFactory().registerSingleton("env", env);
                    c.getBeanFactory().registerSingleton("dataSource", dataSource);
                })
                .properties(
                        "spring.main.banner-mode=off",
                        "namastack.outbox.polling.trigger=fixed",
                        "namastack.outbox.polling.fixed.interval=" + Env.POLL_MS + "ms",
                        "namastack.outbox.polling.batch-size=1000",
                        "namastack.outbox.processing.executor-core-pool-size=" + Env.WORKERS,
                        "namastack.outbox.processing.executor-max-pool-size=" + Env.WORKERS,
                        "namastack.outbox.processing.delete-completed-records=true",
                        "namastack.outbox.multicaster.enabled=false")
                .run();
        transactions = context.getBean(TransactionTemplate.class);
        outbox = context.getBean(Outbox.class);
        scheduler = context.getBean(OutboxProcessingScheduler.class);
        scheduler.stop();
    }

    @Override
    public void publish(Event event) {
        transactions.executeWithoutResult(status -> {
            Env.insertOrder(DataSourceUtils.getConnection(dataSource), event);
            outbox.schedule(event, event.key());
        });
    }

    @Override
    public void startRelay() {
        scheduler.start();
    }

    @Override
    public void stopRelay() {
        scheduler.stop();
    }

    @EnableAutoConfiguration
    static class App {
        @Bean
        ToJms toJms(Env env) {
            return new ToJms(env);
        }
    }

    public record ToJms(Env env) implements OutboxTypedHandler<Event> {
        @Override
        public void handle(Event event, OutboxRecordMetadata metadata) {
            env.send(event.key(), event.json());
        }
    }
}
