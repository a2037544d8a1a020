package org.eeoutbox.transports;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eeoutbox.Envelope;
import org.eeoutbox.testing.Daemon;
import org.eeoutbox.testing.Factories;
import org.eeoutbox.testing.Processes;
import org.eeoutbox.testing.Proxy;
import org.eeoutbox.testing.Scratch;

/** The OpenMQ that comes with Payara Server, as a process of its own, with that server's client and without transactions. */
final class OpenMqBroker implements TestBroker {
    private static final Path HOME = Scratch.CHECKOUT.resolve("dev/outbox-launcher/target/payara6/mq");

    private final int mapperPort = Scratch.port();
    private final int port = Scratch.port();
    private final Path folder = Scratch.folder("openmq");
    private final Proxy link = new Proxy(port);
    private final ClassLoader client;
    private Daemon daemon;

    OpenMqBroker() throws Exception {
        client = new URLClassLoader(
                new URL[] {HOME.resolve("lib/imq.jar").toUri().toURL()},
                getClass().getClassLoader());
    }

    private static List<String> java(String jar, String... arguments) {
        String path = String.join(
                File.pathSeparator,
                HOME.resolve("lib").resolve(jar).toString(),
                HOME.resolve("lib/imqutil.jar").toString(),
                HOME.resolve("lib/jms.jar").toString());
        return Stream.concat(
                        Stream.of(
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "-XX:TieredStopAtLevel=1",
                                "-Xmx1g",
                                "-Dimq.home=" + HOME,
                                "-cp",
                                path),
                        Stream.of(arguments))
                .toList();
    }

    @Override
    public void start() {
        daemon = new Daemon(
                        folder.resolve("broker.log"),
                        Map.of(),
                        java(
                                "imqbroker.jar",
                                "com.sun.messaging.jmq.jmsserver.Broker",
                                "-imqhome",
                                HOME.toString(),
                                "-varhome",
                                folder.toString(),
                                "-port",
                                "" + mapperPort,
                                "-Dimq.hostname=127.0.0.1",
                                "-Dimq.jms.tcp.port=" + port,
                                "-Dimq.jmx.connector.activelist=",
                                "-Dimq.jmx.rmiregistry.start=false",
                                "-Dimq.autocreate.queue=false",
                                "-Dimq.message.max_size=5m"))
                .await("ready.");
    }

    @Override
    public void kill() {
        daemon.kill();
    }

    @Override
    public Proxy link() {
        return link;
    }

    @Override
    public Map<String, String> settings() {
        return Map.of("url", "jndi:jms/openmq");
    }

    @Override
    public ConnectionFactory factory() {
        return Factories.withoutTransactions(factory(link.port()));
    }

    private ConnectionFactory factory(int to) {
        try {
            Class<?> type = client.loadClass("com.sun.messaging.ConnectionFactory");
            var factory = (ConnectionFactory) type.getConstructor().newInstance();
            type.getMethod("setProperty", String.class, String.class)
                    .invoke(factory, "imqAddressList", "mqtcp://127.0.0.1:" + to + "/jms");
            return factory;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void create(String queue) throws Exception {
        Path password = Files.writeString(folder.resolve("password"), "imq.imqcmd.password=admin\n");
        Processes.run(new ProcessBuilder(java(
                "imqadmin.jar",
                "com.sun.messaging.jmq.admin.apps.broker.BrokerCmd",
                "create",
                "dst",
                "-t",
                "q",
                "-n",
                queue,
                "-b",
                "127.0.0.1:" + mapperPort,
                "-u",
                "admin",
                "-passfile",
                password.toString())));
    }

    @Override
    public List<Envelope> read(String queue) throws JMSException {
        return Queues.read(factory(port), queue, Envelope::of);
    }
}
