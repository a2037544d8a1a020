package org.eeoutbox.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Payara Server, with a new domain at each start. */
public final class PayaraServer extends Server {
    private static final String MISSING_SETTINGS = """
            <phone-home-runtime-configuration enabled="false"/>
            <jms-service type="EMBEDDED" default-jms-host="default_JMS_host" start-args="-Dimq.hostname=127.0.0.1">
              <jms-host name="default_JMS_host" host="127.0.0.1" port="7676" lazy-init="true"/>
            </jms-service>""";

    private static final String LOGGING = """

            com.sun.enterprise.server.logging.GFFileHandler.rotationLimitInBytes=0
            com.sun.enterprise.server.logging.GFFileHandler.multiLineMode=false
            """;

    private final int adminPort = anyFreePort();

    public PayaraServer(Path build, Path folder, int port) {
        super(build, folder, port);
    }

    private Path home() {
        return build.resolve("payara6/glassfish");
    }

    @Override
    List<String> prepare(Database database, Map<String, Path> archives) throws IOException, InterruptedException {
        Path domain = scratch().resolve("domain");
        copyTree(home().resolve("domains/domain1"), domain);
        Files.copy(
                build.resolve("lib").resolve(database.driverJar()),
                Files.createDirectories(domain.resolve("lib")).resolve(database.driverJar()));
        Path config = domain.resolve("config/domain.xml");
        Files.writeString(config, onLoopback(Files.readString(config)));
        Files.writeString(domain.resolve("config/logging.properties"), LOGGING, StandardOpenOption.APPEND);

        Path resources = Files.writeString(
                scratch().resolve("resources.xml"), resource("payara/" + database.kind() + "-resources.xml"));
        var commands = new StringBuilder("add-resources \"" + resources + "\"\n");
        for (var archive : archives.entrySet()) {
            commands.append("deploy --name %s \"%s\"\n"
                    .formatted(archive.getKey(), named(archive.getKey(), archive.getValue(), scratch())));
        }
        Path postboot = Files.writeString(scratch().resolve("postboot.txt"), commands.append("uptime\n"));

        // Asked for its command line, so that the server is our own child and ends with us.
        List<String> lines = asadmin(
                        "start-domain",
                        "--dry-run",
                        "--verbose",
                        "--postbootcommandfile",
                        postboot.toString(),
                        "--domaindir",
                        scratch().toString(),
                        "domain")
                .lines()
                .toList();
        return lines.stream()
                .dropWhile(line -> !line.endsWith("java"))
                .skip(1)
                .takeWhile(line -> !line.isBlank() && !line.startsWith("Command "))
                .toList();
    }

    private String onLoopback(String xml) {
        String changed = xml.replace("0.0.0.0", "127.0.0.1")
                .replace("<network-listener port=", "<network-listener address=\"127.0.0.1\" port=")
                .replace("host=\"localhost\"", "host=\"127.0.0.1\"")
                .replace(";AUTO_SERVER=TRUE", "")
                .replaceAll("<hazelcast-config-specific-configuration", "$0 enabled=\"false\"")
                .replaceFirst("<config name=\"server-config\">", "$0" + MISSING_SETTINGS);
        return Pattern.compile("\"(8080|4848|8181|3700|3820|3920|8686|7676)\"")
                .matcher(changed)
                .replaceAll(old -> "\"%s\""
                        .formatted(
                                switch (old.group(1)) {
                                    case "8080" -> port;
                                    case "4848" -> adminPort;
                                    default -> anyFreePort();
                                }));
    }

    @Override
    Pattern started() {
        return Pattern.compile("Boot Command uptime ");
    }

    @Override
    public Path log() {
        return scratch().resolve("domain/logs/server.log");
    }

    public String asadmin(String... arguments) throws IOException, InterruptedException {
        var command = new ArrayList<>(List.of(
                "-jar",
                home().resolve("lib/client/appserver-cli.jar").toString(),
                "--host",
                "127.0.0.1",
                "--port",
                "" + adminPort));
        command.addAll(List.of(arguments));
        return tool(command);
    }
}
