package org.eeoutbox.launcher;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.logging.FileHandler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the demo, the relay or the console until it is told to stop. Arguments: the checkout, the mode, and the server. */
public final class Launcher {
    /** Artemis would write a line here for every message. A logger keeps its level only while it is referenced. */
    private static final Logger AUDIT_LOG = Logger.getLogger("org.apache.activemq.audit");

    private static final String NO_BROKER = "none";

    private final Path checkout;
    private final Mode mode;
    private final String kind;
    private @Nullable DataFolder data;
    private @Nullable Broker broker;
    private @Nullable Server server;
    private volatile boolean stopping;

    private enum Mode {
        DEMO,
        RELAY,
        CONSOLE
    }

    private Launcher(Path checkout, Mode mode, String kind) {
        this.kind = kind;
        this.checkout = checkout;
        this.mode = mode;
    }

    public static void main(String[] args) throws Exception {
        LogManager.getLogManager().reset();
        var launcher = new Launcher(Path.of(args[0]), Mode.valueOf(args[1].toUpperCase(Locale.ROOT)), args[2]);
        Runtime.getRuntime().addShutdownHook(new Thread(launcher::stop));
        try {
            launcher.run();
        } catch (Exception e) {
            if (!launcher.stopping) {
                System.err.println("Cannot start: " + (e instanceof StartFailure ? e.getMessage() : e));
            }
        }
        System.exit(1);
    }

    private void run() throws Exception {
        int port = freePort("OUTBOX_HTTP_PORT", 8080);
        var folder = new DataFolder(variable("OUTBOX_DATA_DIR")
                .map(Launcher::path)
                .orElse(checkout.resolve("data"))
                .toAbsolutePath());
        data = folder;
        Database database = variable("OUTBOX_DB_URL")
                .map(url -> Database.given(
                        url,
                        variable("OUTBOX_DB_USER").orElse(""),
                        secret("OUTBOX_DB_PASSWORD").orElse("")))
                .orElseGet(() -> Database.h2(folder.resolve("h2")));
        database.check();

        boolean withShop = mode == Mode.DEMO;
        String brokerUrl = mode == Mode.CONSOLE ? NO_BROKER : chooseBroker(database, folder);
        Optional<String> givenPassword = secret("OUTBOX_ADMIN_PASSWORD");
        String password = givenPassword.isPresent() ? givenPassword.get() : folder.adminPassword();

        System.out.println("Starting the server...");
        Path build = checkout.resolve("dev/outbox-launcher/target");
        Server chosen = switch (kind) {
            case "payara" -> new PayaraServer(build, folder.resolve("payara-server"), port);
            case "wildfly" -> new WildFly(build, folder.resolve("wildfly"), port, "standalone.xml", "");
            case "glassfish" -> new GlassFish(build, folder.resolve("glassfish"), port);
            case "liberty" -> new Liberty(build, folder.resolve("liberty"), port, "");
            default -> new PayaraMicro(build, folder.resolve("payara"), port);
        };
        Process process = startServer(chosen, folder, database, brokerUrl, password);
        chosen.awaitReady(
                withShop ? List.of("/outbox/health/ready", "/shop/api/payments") : List.of("/outbox/health/ready"));

        System.out.println("\nEE Outbox is running. Ctrl-C stops it.\n");
        System.out.println("  Database  " + database);
        System.out.println("  Broker    " + describe(brokerUrl));
        System.out.println("  Log       " + chosen.log() + "\n");
        if (withShop) {
            System.out.println("  Shop      " + chosen.url() + "/shop/");
            if (ExtensionJars.moduleFor(brokerUrl).isPresent()) {
                System.out.println("            Its consumer reads only from Artemis, so it will ship nothing.");
            }
        }
        System.out.println("  Console   " + chosen.url() + "/outbox/");
        System.out.println("  Log in as admin, with the password "
                + (givenPassword.isPresent() ? "in OUTBOX_ADMIN_PASSWORD" : password));

        int status = process.waitFor();
        // Ctrl-C reaches the server too, and it may be the quicker to notice.
        if (!stopping && status != 130) {
            System.err.println("The server stopped with status " + status + ". See " + chosen.log());
        }
    }

    private String describe(String brokerUrl) {
        if (mode == Mode.CONSOLE) {
            return "none: this node neither moves nor sends events";
        }
        return brokerUrl.contains("@") ? "OUTBOX_BROKER_URL" : brokerUrl.replaceAll("[?;].*", "");
    }

    /** Nobody but the shop reads the broker that this starts, so real events must never count as sent to it. */
    private String chooseBroker(Database database, DataFolder folder) throws Exception {
        Optional<String> given = variable("OUTBOX_BROKER_URL");
        if (given.isPresent()) {
            return given.get();
        }
        if (variable("OUTBOX_DB_URL").isPresent() && (mode == Mode.RELAY || database.hasAnothersOutbox())) {
            throw new StartFailure("OUTBOX_BROKER_URL is not set, and the events in " + database
                    + " must not go to a demo broker. Set it to the broker that your consumers read,"
                    + " or run start.sh console, which sends nothing.");
        }
        return startBroker(folder);
    }

    private synchronized String startBroker(DataFolder folder) throws Exception {
        AUDIT_LOG.setLevel(Level.OFF);
        var log = new FileHandler(folder.resolve("broker.log").toString().replace("%", "%%"), 10_000_000, 1, true);
        log.setFormatter(new SimpleFormatter());
        LogManager.getLogManager().getLogger("").addHandler(log);
        broker = new Broker(folder.resolve("artemis"), freePort("ARTEMIS_PORT", 0));
        return broker.start();
    }

    private synchronized Process startServer(
            Server chosen, DataFolder folder, Database database, String brokerUrl, String password)
            throws IOException, InterruptedException {
        var archives = new HashMap<String, Path>();
        archives.put(
                "outbox",
                checkout.resolve("outbox-ear/target")
                        .resolve(chosen instanceof PayaraMicro ? "outbox-micro.war" : "outbox.ear"));
        if (mode == Mode.DEMO) {
            archives.put("shop", checkout.resolve("outbox-example/target/shop.war"));
        }
        List<String> tailing = mode == Mode.CONSOLE ? List.of() : ExtensionJars.tailing(System.getenv());
        for (var archive : archives.entrySet()) {
            var modules = new ArrayList<String>();
            ExtensionJars.moduleFor(brokerUrl).ifPresent(modules::add);
            if (!tailing.isEmpty()) {
                modules.add("outbox-capture");
            }
            archive.setValue(ExtensionJars.add(checkout, modules, archive.getValue(), folder.resolve("archives")));
        }
        var environment = new HashMap<>(Map.of("OUTBOX_BROKER_URL", brokerUrl, "OUTBOX_ADMIN_PASSWORD", password));
        for (String from : tailing) {
            // A pool tells its URL and its user, but not its password.
            String prefix = from.replaceFirst("FROM$", "");
            if (!variable(from).orElseThrow().matches("(?is)\\s*mongodb.*")
                    && Stream.of("URL", "USER", "PASSWORD", "CONNECTOR")
                            .allMatch(name -> variable(prefix + name).isEmpty())) {
                environment.put(prefix + "PASSWORD", database.password());
            }
        }
        if (mode == Mode.CONSOLE) {
            environment.put("OUTBOX_RELAY_ENABLED", "false");
        }
        server = chosen;
        return chosen.start(database, archives, environment);
    }

    /** The server goes first, so that the relay can finish its batch. */
    private synchronized void stop() {
        stopping = true;
        try {
            if (server != null) {
                server.stop();
            }
            if (broker != null) {
                broker.stop();
            }
            if (data != null) {
                data.close();
            }
        } catch (Exception e) {
            System.err.println("Stopping failed: " + e);
        }
    }

    private static int freePort(String name, int otherwise) {
        String value = variable(name).orElse(null);
        if (value != null && !(value.matches("[1-9]\\d{0,4}") && Integer.parseInt(value) <= 65535)) {
            throw new StartFailure(name + " is '" + value + "'. Write a port number from 1 to 65535.");
        }
        int port = value == null ? otherwise : Integer.parseInt(value);
        try {
            new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
            return port;
        } catch (IOException e) {
            throw new StartFailure(
                    "port %s is not free (%s). Set %s to another.".formatted(port, e.getMessage(), name));
        }
    }

    // A shell leaves a quoted ~ as it is.
    private static Path path(String typed) {
        return Path.of(typed.startsWith("~/") ? System.getProperty("user.home") + typed.substring(1) : typed);
    }

    private static Optional<String> variable(String name) {
        return secret(name).map(String::strip).filter(value -> !value.isEmpty());
    }

    private static Optional<String> secret(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
    }
}
