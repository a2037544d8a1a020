package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.Processes;
import org.eeoutbox.testing.Scratch;

/** A new domain of Payara Server, on loopback, with {@code jdbc/outbox}. */
final class PayaraServer implements AutoCloseable {
    private static final Path HOME = Scratch.CHECKOUT.resolve("outbox-tests/target/payara6/glassfish");

    private static final String MISSING_SETTINGS = """
            <phone-home-runtime-configuration enabled="false"/>
            <jms-service type="EMBEDDED" default-jms-host="default_JMS_host">
              <jms-host name="default_JMS_host" host="127.0.0.1" port="7676" lazy-init="true"/>
            </jms-service>""";

    private final Path domains = Scratch.folder("payara");
    private final Map<String, String> environment = new HashMap<>();
    private final int adminPort = Scratch.port();
    private final int httpPort = Scratch.port();

    PayaraServer(Database database, String brokerUrl) throws Exception {
        environment.putAll(Map.of(
                "OUTBOX_DB_URL",
                database.url(),
                "OUTBOX_DB_USER",
                database.user(),
                "OUTBOX_DB_PASSWORD",
                database.password(),
                "OUTBOX_BROKER_URL",
                brokerUrl,
                "OUTBOX_ADMIN_PASSWORD",
                "secret"));
        Path template = HOME.resolve("domains/domain1");
        Path domain = domains.resolve("test");
        try (Stream<Path> files = Files.walk(template)) {
            for (Path file : files.toList()) {
                Files.copy(file, domain.resolve(template.relativize(file)));
            }
        }
        Files.copy(
                Scratch.CHECKOUT.resolve("server-config/target/lib/postgresql.jar"),
                Files.createDirectories(domain.resolve("lib")).resolve("postgresql.jar"));
        Path config = domain.resolve("config/domain.xml");
        Files.writeString(config, onLoopback(Files.readString(config)));
        asadmin("start-domain", "--domaindir", domains.toString(), "test");
        asadmin(
                "add-resources",
                Scratch.CHECKOUT
                        .resolve("server-config/payara/postgresql-resources.xml")
                        .toString());
    }

    private String onLoopback(String xml) {
        String changed = xml.replace("0.0.0.0", "127.0.0.1")
                .replace("<network-listener port=", "<network-listener address=\"127.0.0.1\" port=")
                .replace("host=\"localhost\"", "host=\"127.0.0.1\"")
                .replace(";AUTO_SERVER=TRUE", "")
                .replaceAll("<hazelcast-config-specific-configuration", "$0 enabled=\"false\"")
                .replaceFirst("<config name=\"server-config\">", "$0" + MISSING_SETTINGS)
                .replace("port=\"4848\"", "port=\"" + adminPort + "\"")
                .replace("port=\"8080\"", "port=\"" + httpPort + "\"");
        assertThat(changed)
                .contains(
                        "<phone-home-runtime-configuration",
                        "<hazelcast-config-specific-configuration enabled=\"false\"");
        return Pattern.compile("\"(8181|3700|3820|3920|8686|7676)\"")
                .matcher(changed)
                .replaceAll(port -> "\"" + Scratch.port() + "\"");
    }

    String url() {
        return "http://127.0.0.1:" + httpPort;
    }

    void asadmin(String... arguments) throws IOException, InterruptedException {
        var command = new ArrayList<>(
                List.of("sh", HOME.resolve("bin/asadmin").toString(), "--host", "127.0.0.1", "--port", "" + adminPort));
        command.addAll(List.of(arguments));
        var builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        builder.environment().put("AS_JAVA", System.getProperty("java.home"));
        Processes.run(builder);
    }

    @Override
    public void close() throws IOException, InterruptedException {
        asadmin("stop-domain", "--kill=true", "--domaindir", domains.toString(), "test");
    }
}
