package org.eeoutbox.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** GlassFish or its descendant Payara Server, with a new domain at each start. */
public abstract class DomainServer extends Server {
    private static final String MESSAGING = """
            <jms-service type="EMBEDDED" default-jms-host="default_JMS_host" start-args="-Dimq.hostname=127.0.0.1">
              <jms-host name="default_JMS_host" host="127.0.0.1" port="7676" lazy-init="true"/>
            </jms-service>""";

    private final Path home;
    private final int adminPort = anyFreePort();

    DomainServer(Path build, Path folder, int port, String distribution) {
        super(build, folder, port);
        home = build.resolve(distribution).resolve("glassfish");
    }

    /** Makes the domain. Its own settings go into the server's configuration, and its logging into that file. */
    void createDomain(Database database, UnaryOperator<String> settings, String logging) throws IOException {
        Path domain = scratch().resolve("domain");
        copyTree(home.resolve("domains/domain1"), domain);
        copyDriver(database, domain.resolve("lib"));
        Path config = domain.resolve("config/domain.xml");
        Files.writeString(config, onLoopback(settings.apply(Files.readString(config))));
        Files.writeString(domain.resolve("config/logging.properties"), logging, StandardOpenOption.APPEND);
    }

    /** Writes the commands that add the data source and deploy the archives, and then the last one. */
    Path commands(String resources, Map<String, Path> archives, String last) throws IOException {
        var commands = new StringBuilder("add-resources \""
                + Files.writeString(scratch().resolve("resources.xml"), resource(resources)) + "\"\n");
        for (var archive : archives.entrySet()) {
            commands.append("deploy --name %s \"%s\"\n"
                    .formatted(archive.getKey(), named(archive.getKey(), archive.getValue(), scratch())));
        }
        return Files.writeString(scratch().resolve("commands.txt"), commands.append(last));
    }

    /** Asks for the server's command line, so that it is our own child and ends with us. */
    List<String> commandLine(String... options) throws IOException, InterruptedException {
        var arguments = new ArrayList<>(List.of("start-domain", "--dry-run", "--verbose"));
        arguments.addAll(List.of(options));
        arguments.addAll(List.of("--domaindir", scratch().toString(), "domain"));
        // GlassFish logs the command line before it prints it.
        return asadmin(arguments.toArray(String[]::new))
                .replaceFirst("(?sm).*/bin/java$\\R", "")
                .lines()
                .takeWhile(line -> !line.isBlank() && !line.startsWith("Command "))
                .toList();
    }

    private String onLoopback(String xml) {
        String changed = xml.replace("0.0.0.0", "127.0.0.1")
                .replace("<network-listener port=", "<network-listener address=\"127.0.0.1\" port=")
                .replace("host=\"localhost\"", "host=\"127.0.0.1\"")
                .replaceFirst("<config name=\"server-config\">", "$0" + MESSAGING);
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

    public String asadmin(String... arguments) throws IOException, InterruptedException {
        var command = new ArrayList<>(List.of(
                "-jar",
                home.resolve("lib/client/appserver-cli.jar").toString(),
                "--host",
                "127.0.0.1",
                "--port",
                "" + adminPort));
        command.addAll(List.of(arguments));
        return tool(command);
    }
}
