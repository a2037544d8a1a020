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
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;
import org.eclipse.microprofile.config.ConfigProvider;
import org.eeoutbox.Converter;
import org.eeoutbox.Envelope;
import org.eeoutbox.OutboxException;
import org.eeoutbox.config.Settings;
import org.eeoutbox.relay.ConverterUnavailable;
import org.eeoutbox.rules.Text;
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

    private final Map<String, Optional<Converter>> converters = new ConcurrentHashMap<>();
    private Outbox outbox;

    @PostConstruct
    void start() {
        try {
            Settings settings = Settings.read(ConfigProvider.getConfig(), application);
            Store store = Store.open(
                    lookUp(DataSource.class, settings.dataSource(), "outbox.datasource"), settings.migrate());
            outbox = new Outbox(settings, store, new Server());
        } catch (OutboxException e) {
            throw Outbox.refuseToStart(e);
        }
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
            return lookUp(ConnectionFactory.class, jndiName, "outbox.broker.url");
        }
    }

    @SuppressWarnings("BanJNDI") // The name comes from the deployment's own settings.
    private static <T> T lookUp(Class<T> type, String name, String setting) {
        try {
            return type.cast(InitialContext.doLookup(name));
        } catch (NamingException | ClassCastException e) {
            throw new OutboxException(
                    "There is no %s named %s; create it, or name the application's in %s"
                            .formatted(type.getSimpleName(), Text.quote(name), setting),
                    e);
        }
    }
}
