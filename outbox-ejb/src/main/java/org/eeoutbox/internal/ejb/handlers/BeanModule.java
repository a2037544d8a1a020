package org.eeoutbox.internal.ejb.handlers;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.Set;
import org.eeoutbox.Unavailable;
import org.eeoutbox.internal.intake.Servers;
import org.jspecify.annotations.Nullable;

/**
 * Lets the outbox's EJB call a bean as if from the bean's own module of an EAR.
 *
 * <p>Payara finds a CDI bean's persistence unit in the module of the EJB that is being called, which would be the
 * outbox's. No standard API enters another module, so this changes the component id of that one call.
 */
public final class BeanModule {
    private final Class<?> bean;
    private volatile boolean searched;
    private volatile @Nullable Payara payara;

    public interface Body<T, E extends Throwable> {
        T run() throws E;
    }

    private record Payara(Object invocations, Method current, Field componentId, String module) {}

    public BeanModule(Class<?> bean) {
        this.bean = bean;
    }

    /** Call this within a call to an EJB. */
    public <T, E extends Throwable> T enter(Body<T, E> body) throws E {
        Thread thread = Thread.currentThread();
        ClassLoader outboxs = thread.getContextClassLoader();
        Runnable leave = changeComponent();
        // The bean's module may have classes that the outbox's cannot see.
        thread.setContextClassLoader(bean.getClassLoader());
        try {
            return body.run();
        } finally {
            thread.setContextClassLoader(outboxs);
            leave.run();
        }
    }

    private Runnable changeComponent() {
        try {
            if (!searched && Servers.isPayaraOrGlassFish()) {
                payara = find().orElse(null);
                searched = true;
            }
            Payara found = payara;
            if (found == null) {
                return () -> {};
            }
            Field id = found.componentId();
            Object call = found.current().invoke(found.invocations());
            Object before = id.get(call);
            id.set(call, found.module());
            return () -> set(id, call, before);
        } catch (ReflectiveOperationException e) {
            throw new Unavailable(
                    "This server does not let the outbox enter the module of " + bean.getName() + ": " + e, e);
        }
    }

    private static void set(Field field, Object target, Object value) {
        try {
            field.set(target, value);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private Optional<Payara> find() throws ReflectiveOperationException {
        Method service = Class.forName("org.glassfish.internal.api.Globals").getMethod("get", Class.class);
        Class<?> environmentsType = Class.forName("com.sun.enterprise.container.common.spi.util.ComponentEnvManager");
        Object environments = service.invoke(null, environmentsType);
        Object application = get(get(environments, "getCurrentJndiNameEnvironment"), "getApplication");
        String place = String.valueOf(bean.getResource("/" + bean.getName().replace('.', '/') + ".class"));
        for (Object bundle : (boolean) get(application, "isVirtual")
                ? Set.of()
                : (Set<?>) get(application, "getBundleDescriptors")) {
            // Payara unpacks app.jar into app_jar.
            String folder = ((String) get(get(bundle, "getModuleDescriptor"), "getArchiveUri"))
                    .replaceFirst("\\.(?=\\w+$)", "_");
            if (place.contains("/" + folder + "/")) {
                Object component = folder.endsWith("_war")
                        ? bundle
                        : ((Set<?>) get(bundle, "getEjbs")).iterator().next();
                Object id = environmentsType
                        .getMethod(
                                "getComponentEnvId", Class.forName("com.sun.enterprise.deployment.JndiNameEnvironment"))
                        .invoke(environments, component);
                Class<?> invocations = Class.forName("org.glassfish.api.invocation.InvocationManager");
                return Optional.of(new Payara(
                        service.invoke(null, invocations),
                        invocations.getMethod("getCurrentInvocation"),
                        Class.forName("org.glassfish.api.invocation.ComponentInvocation")
                                .getField("componentId"),
                        (String) id));
            }
        }
        return Optional.empty();
    }

    private static Object get(Object target, String getter) throws ReflectiveOperationException {
        return target.getClass().getMethod(getter).invoke(target);
    }
}
