package org.eeoutbox.internal.debezium;

import io.debezium.config.Configuration;
import io.debezium.embedded.Transformations;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Loads Debezium's router so that it finds no OpenTelemetry.
 *
 * <p>The router looks for it with {@code GlobalOpenTelemetry.get()}, and no setting stops that. The call fixes the JVM's
 * instance, after which the application fails as it sets its own.
 */
final class Untraced extends ClassLoader {
    private static final String TRACER = "io.debezium.transforms.tracing.ActivateTracingSpan";
    private static final Pattern ROUTER =
            Pattern.compile("io\\.debezium\\.(connector\\.mongodb\\.)?transforms\\.(outbox|tracing)\\..*");
    private static final Untraced LOADER = new Untraced();

    private Untraced() {
        super(Untraced.class.getClassLoader());
    }

    /** The connector's chain, less the step that only makes spans. The outbox carries a row's trace itself. */
    static Transformations transformations(Map<String, String> connector) {
        String steps = Stream.of(connector.getOrDefault("transforms", "").split(","))
                .filter(step -> !TRACER.equals(connector.get("transforms." + step.strip() + ".type")))
                .collect(Collectors.joining(","));
        Thread thread = Thread.currentThread();
        ClassLoader callers = thread.getContextClassLoader();
        thread.setContextClassLoader(LOADER);
        try {
            return new Transformations(Configuration.from(connector)
                    .edit()
                    .with("transforms", steps)
                    .build());
        } finally {
            thread.setContextClassLoader(callers);
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith("io.opentelemetry.")) {
            throw new ClassNotFoundException(name);
        }
        if (!ROUTER.matcher(name).matches()) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try (InputStream file = getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (file == null) {
                throw new ClassNotFoundException(name);
            }
            byte[] code = file.readAllBytes();
            return defineClass(name, code, 0, code.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}
