package org.eeoutbox.faults;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.launcher.PayaraMicro;
import org.eeoutbox.testing.Processes;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Shared;
import org.eeoutbox.testing.TestApp;

/** Payara Micro with the shop and the test application, under a new node name at each start. */
final class NodeProcess implements AutoCloseable {
    private static final Shared<Path> WAR = new Shared<>(() -> TestApp.save(TestApp.war()));

    final Map<String, String> environment = new HashMap<>();
    final TestApp app;
    private final PayaraMicro payara;
    private final Database database;
    private volatile Process process;
    private volatile boolean ready;

    NodeProcess(Database database, String brokerUrl) {
        this.database = database;
        payara = new PayaraMicro(
                Scratch.CHECKOUT.resolve("dev/outbox-launcher/target"), Scratch.folder("node"), Scratch.port());
        app = new TestApp(payara.url() + "/shop");
        environment.put("OUTBOX_BROKER_URL", brokerUrl);
        environment.put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx512m");
    }

    /** Starts the node unless it is running. */
    void start() throws IOException, InterruptedException {
        if (!isReady()) {
            start("shop", WAR.get(), "/shop/api/payments");
        }
    }

    /** Starts the node with another application, and waits until the path answers. */
    void start(String application, Path war, String path) throws IOException, InterruptedException {
        ready = false;
        environment.put("OUTBOX_NODE", Scratch.name("node"));
        process = payara.start(database, Map.of(application, war), environment);
        payara.awaitReady(List.of(path));
        ready = true;
    }

    String url() {
        return payara.url();
    }

    boolean isReady() {
        return ready && process.isAlive();
    }

    String name() {
        return environment.get("OUTBOX_NODE");
    }

    void kill() throws InterruptedException {
        ready = false;
        if (process != null) {
            process.destroyForcibly().waitFor();
        }
    }

    void signal(String name) throws IOException, InterruptedException {
        Processes.signal(name, process.pid());
    }

    void stop() throws InterruptedException {
        payara.stop();
    }

    @Override
    public void close() throws InterruptedException {
        kill();
    }
}
