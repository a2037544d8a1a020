package org.eeoutbox.runtime;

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
import jakarta.inject.Inject;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.eclipse.microprofile.config.ConfigProvider;
import org.eeoutbox.Converter;
import org.eeoutbox.Envelope;
import org.eeoutbox.OutboxException;
import org.eeoutbox.config.Settings;
import org.eeoutbox.relay.ConverterUnavailable;
import org.eeoutbox.store.Store;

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

    private final Map<String, Optional<Converter>> converters = new ConcurrentHashMap<>();
    private DataSource dataSource;
    private Outbox outbox;

    @PostConstruct
    void start() {
        try {
            Settings settings = Settings.read(ConfigProvider.getConfig(), application);
            dataSource = Jndi.require(DataSource.class, settings.dataSource(), dataSourceAdvice());
            Store store = Store.open(dataSource, settings.schema(), settings.migrate());
            outbox = new Outbox(settings, store, new Server());
            started.announce(outbox);
        } catch (OutboxException e) {
            throw Outbox.refuseToStart(e);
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

    public DataSource dataSource() {
        return dataSource;
    }

    private Optional<Converter> findConverter(String name) {
        return converters.computeIfAbsent(name, named -> {
            Instance<Converter> bean = converterBeans.select(NamedLiteral.of(named));
            return bean.isResolvable() ? Optional.of(inContainer(bean.get())) : Optional.empty();
        });
    }

    private Converter inContainer(Converter converter) {
        return event -> {
            Supplier<Envelope> result;
            try {
                result = calls.call(converter, event);
            } catch (EJBException e) {
                throw new ConverterUnavailable(e);
            }
            return result.get();
        };
    }

    private final class Server implements Container {
        @Override
        public Thread newThread(Runnable task) {
            return threadFactory.newThread(task);
        }

        @Override
        public Optional<Converter> converter(String name) {
            return findConverter(name);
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
