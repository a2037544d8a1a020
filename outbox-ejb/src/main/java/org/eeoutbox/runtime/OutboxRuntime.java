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
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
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
    private static final Logger LOG = System.getLogger(OutboxRuntime.class.getName());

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
            outbox =
                    new Outbox(settings, Store.open(dataSource(settings.dataSource())), threadFactory, this::converter);
        } catch (OutboxException e) {
            // Servers bury the cause under their own exceptions.
            LOG.log(Level.ERROR, "EE Outbox cannot start. " + Text.line(String.valueOf(e.getMessage()), 4000));
            throw e;
        }
    }

    @PreDestroy
    void stop() {
        outbox.close();
    }

    public Outbox outbox() {
        return outbox;
    }

    private Optional<Converter> converter(String name) {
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

    @SuppressWarnings("BanJNDI") // The name comes from the deployment's own settings.
    private static DataSource dataSource(String name) {
        try {
            return InitialContext.doLookup(name);
        } catch (NamingException | ClassCastException e) {
            throw new OutboxException(
                    "There is no data source named " + Text.quote(name)
                            + "; create it, or set outbox.datasource to the JNDI name of the application's",
                    e);
        }
    }
}
