package org.eeoutbox.bench.peer;

import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.sql.DataSource;
import org.eeoutbox.bench.Contender;
import org.eeoutbox.bench.Env;
import org.eeoutbox.bench.Event;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.modulith.events.IncompleteEventPublications;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Spring Modulith's JDBC event publication registry: an asynchronous listener sends each event after its
 * commit, and a backlog is resubmitted as on a restart. Unordered.
 */
public final class Modulith implements Contender {

    private final ExecutorService workers = Executors.newFixedThreadPool(Env.WORKERS);
    private final DataSource dataSource;
    private final ConfigurableApplicationContext context;
    private final TransactionTemplate transactions;
    private volatile boolean relaying;

    public Modulith(Env env) {
        dataSource = env.dataSource();
        Executor gatedWorkers = task -> {
            if (relaying) {
                workers.execute(task);
            }
        };
        context = new SpringApplicationBuilder(App.class)
                .initializers(c -> {
                    c.getBeanFactory().registerSingleton("env", env);
                    c.getBeanFactory().registerSingleton("dataSource", dataSource);
                    c.getBeanFactory().registerSingleton("workers", gatedWorkers);
                })
                .properties(
                        "spring.main.banner-mode=off",
                        "spring.modulith.moments.enabled=false",
                        "spring.modulith.events.jdbc.schema-initialization.enabled=true",
                        "spring.modulith.events.completion-mode=delete")
                .run();
        transactions = context.getBean(TransactionTemplate.class);
    }

    @Override
    public void publish(Event event) {
        transactions.executeWithoutResult(status -> {
            Env.insertOrder(DataSourceUtils.getConnection(dataSource), event);
            context.publishEvent(event);
        });
    }

    @Override
    public void startRelay() {
        relaying = true;
        context.getBean(IncompleteEventPublications.class).resubmitIncompletePublications(publication -> true);
    }

    @Override
    public void stopRelay() {
        relaying = false;
    }

    @SpringBootApplication
    static class App {
        @Bean
        ToJms toJms(Env env) {
            return new ToJms(env);
        }
    }

    public static class ToJms {
        private final Env env;

        ToJms(Env env) {
            this.env = env;
        }

        /** Not @ApplicationModuleListener, which would open a database transaction that this listener has no use for. */
        @Async("workers")
        @TransactionalEventListener
        public void on(Event event) {
            env.send(event.key(), event.json());
        }
    }
}
