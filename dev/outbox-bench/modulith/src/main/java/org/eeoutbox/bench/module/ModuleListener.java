package org.eeoutbox.bench.module;

import javax.sql.DataSource;
import org.eeoutbox.bench.Contender;
import org.eeoutbox.bench.Effects;
import org.eeoutbox.bench.Env;
import org.eeoutbox.bench.Event;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.modulith.events.ApplicationModuleListener;
import org.springframework.transaction.support.TransactionTemplate;

/** Spring Modulith between two modules of one application. It keeps no order, and may call its listener twice. */
public final class ModuleListener implements Contender {
    private final DataSource dataSource;
    private final ConfigurableApplicationContext context;
    private final TransactionTemplate transactions;

    public ModuleListener(Env env) {
        dataSource = env.dataSource();
        context = new SpringApplicationBuilder(App.class)
                .initializers(c -> c.getBeanFactory().registerSingleton("dataSource", dataSource))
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
    public void startRelay() {}

    @Override
    public void stopRelay() {}

    @SpringBootApplication
    static class App {
        @Bean
        Totals totals(DataSource dataSource) {
            return new Totals(dataSource);
        }
    }

    public static class Totals {
        private final DataSource dataSource;

        Totals(DataSource dataSource) {
            this.dataSource = dataSource;
        }

        @ApplicationModuleListener
        public void on(Event event) {
            Effects.apply(DataSourceUtils.getConnection(dataSource), event);
        }
    }
}
