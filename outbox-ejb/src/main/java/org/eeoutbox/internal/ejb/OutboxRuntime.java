package org.eeoutbox.internal.ejb;

import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import jakarta.annotation.Resource;
import jakarta.ejb.ConcurrencyManagement;
import jakarta.ejb.ConcurrencyManagementType;
import jakarta.ejb.EJBException;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;
import jakarta.enterprise.concurrent.ManagedThreadFactory;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.literal.NamedLiteral;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Inject;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import jakarta.json.bind.Jsonb;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.eclipse.microprofile.config.ConfigProvider;
import org.eeoutbox.Converter;
import org.eeoutbox.Envelope;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.assembly.Host;
import org.eeoutbox.internal.assembly.Outbox;
import org.eeoutbox.internal.config.Broker;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.ejb.handlers.BeanModule;
import org.eeoutbox.internal.ejb.handlers.HandlerBeans;
import org.eeoutbox.internal.ejb.handlers.HandlerTransactions;
import org.eeoutbox.internal.ejb.jms.BuiltInTransports;
import org.eeoutbox.internal.ejb.jms.ServerResources;
import org.eeoutbox.internal.handler.Handler;
import org.eeoutbox.internal.intake.ApplicationJsonb;
import org.eeoutbox.internal.intake.CurrentTrace;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.lane.ConverterUnavailable;
import org.eeoutbox.internal.schema.Schema;
import org.eeoutbox.internal.trace.Spans;
import org.eeoutbox.spi.Transport;

/** Starts the outbox with the application. Whatever is wrong with the set-up fails the deployment. */
@Singleton
@Startup
@ConcurrencyManagement(ConcurrencyManagementType.BEAN)
@TransactionManagement(TransactionManagementType.BEAN)
public class OutboxRuntime {
    @Resource
    private ManagedThreadFactory threadFactory;

    @Resource(lookup = "java:app/AppName")
    private String application;

    @Inject
    @Any
    private Instance<Converter> converterBeans;

    @Inject
    private ConverterCalls calls;

    @Inject
    private Started started;

    @Inject
    private BeanManager beans;

    @Inject
    private Instance<Jsonb> jsonb;

    @Inject
    private HandlerTransactions transactions;

    @Resource
    private TransactionSynchronizationRegistry registry;

    @Inject
    private CurrentTrace trace;

    private List<Handler> handlers;

    private final Map<String, Optional<Converter>> converters = new ConcurrentHashMap<>();

    private Outbox outbox;

    @PostConstruct
    void start() {
        try {
            Settings settings = Settings.read(ConfigProvider.getConfig(), application);
            handlers = beans.getExtension(HandlerBeans.class)
                    .handlers(beans, ApplicationJsonb.of(jsonb), transactions, registry);
            DataSource dataSource = Jndi.require(DataSource.class, settings.dataSource(), dataSourceAdvice());
            Database database =
                    Schema.open(LibertyPool.adapt(dataSource, registry), settings.schema(), settings.migrate());
            outbox = new Outbox(settings, database, new Server());
            started.announce(outbox);
        } catch (OutboxException e) {
            throw StartFailures.logged(e);
        }
    }

    private static String dataSourceAdvice() {
        Set<String> theirs = HostUnits.dataSources();
        return theirs.isEmpty()
                ? "name the application's in outbox.datasource"
                : "set outbox.datasource to the application's, " + String.join(" or ", theirs);
    }

    @PreDestroy
    void stop() {
        outbox.close();
    }

    public Outbox outbox() {
        return outbox;
    }

    private Optional<Converter> findConverter(String name) {
        return converters.computeIfAbsent(name, named -> {
            Instance<Converter> bean = converterBeans.select(NamedLiteral.of(named));
            return bean.isResolvable()
                    ? Optional.of(inContainer(
                            bean.get(),
                            new BeanModule(bean.getHandle().getBean().getBeanClass())))
                    : Optional.empty();
        });
    }

    private Converter inContainer(Converter converter, BeanModule module) {
        return event -> {
            Supplier<Envelope> result;
            try {
                result = calls.call(converter, module, event);
            } catch (EJBException e) {
                throw new ConverterUnavailable(e);
            }
            return result.get();
        };
    }

    private final class Server implements Host, ServerResources {
        @Override
        public Thread newThread(Runnable task) {
            return threadFactory.newThread(task);
        }

        @Override
        public Optional<Converter> converter(String name) {
            return findConverter(name);
        }

        @Override
        public List<Handler> handlers() {
            return handlers;
        }

        @Override
        public Spans spans() {
            return trace.spans();
        }

        @Override
        public Transport transport(Broker broker, RelaySettings settings, Executor threads) {
            return BuiltInTransports.to(broker, settings, threads, this);
        }

        @Override
        public boolean hasDestination(String jndiName) {
            return destination(jndiName).isPresent();
        }

        @Override
        public ConnectionFactory connectionFactory(String jndiName) {
            return Jndi.require(
                    ConnectionFactory.class,
                    jndiName,
                    "name the application's in the broker's URL; the server's default is jndi:java:comp/DefaultJMSConnectionFactory");
        }

        @Override
        public Optional<Destination> destination(String jndiName) {
            return Jndi.find(Destination.class, jndiName);
        }
    }
}
