package org.eeoutbox.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** WildFly, set up anew at each start. Its listeners are on loopback by default. */
public final class WildFly extends Server {
    /** What its own script opens, for a JVM that is started without it. */
    private static final List<String> OPENED = List.of(
            "java.base/java.lang",
            "java.base/java.lang.invoke",
            "java.base/java.lang.reflect",
            "java.base/java.io",
            "java.base/java.net",
            "java.base/java.security",
            "java.base/java.util",
            "java.base/java.util.concurrent",
            "java.management/javax.management",
            "java.naming/javax.naming",
            "java.naming/com.sun.jndi.ldap",
            "java.naming/com.sun.jndi.url.ldap",
            "java.naming/com.sun.jndi.url.ldaps");

    private final String profile;
    private final String moreCommands;

    /** The profile is a file such as {@code standalone.xml}. The commands are run after {@code wildfly/outbox.cli}. */
    public WildFly(Path build, Path folder, int port, String profile, String moreCommands) {
        super(build, folder, port);
        this.profile = profile;
        this.moreCommands = moreCommands;
    }

    @Override
    List<String> prepare(Database database, Map<String, Path> archives) throws IOException, InterruptedException {
        Path home = build.resolve("wildfly");
        copyTree(home.resolve("standalone/configuration"), scratch().resolve("configuration"));
        environment.put("JBOSS_HOME", home.toString());
        Path deployments = Files.createDirectories(deployments());
        Files.copy(build.resolve("lib").resolve(database.driverJar()), deployments.resolve(database.driverJar()));
        for (var archive : archives.entrySet()) {
            named(archive.getKey(), archive.getValue(), deployments);
        }

        var commands =
                new StringJoiner("\n", "embed-server --server-config=" + profile + "\n", "\nstop-embedded-server\n");
        String setUp = resource("wildfly/outbox.cli").replace("=postgresql.jar", "=" + database.driverJar());
        commands.add(database.kind().equals("mariadb") ? setUp.replace("postgres.PostgreSQLE", "mysql.MySQLE") : setUp);
        for (String listener : List.of("https", "management-http")) {
            commands.add("/socket-binding-group=standard-sockets/socket-binding=%s:write-attribute(name=port, value=%s)"
                    .formatted(listener, anyFreePort()));
        }
        Path script = Files.writeString(
                scratch().resolve("setup.cli"), commands.add(moreCommands).toString());
        tool(module(home, "org.jboss.as.cli", "--file=" + script));
        return module(home, "org.jboss.as.standalone", "-c", profile, "-Djboss.http.port=" + port);
    }

    private List<String> module(Path home, String name, String... arguments) {
        var command = new ArrayList<>(List.of(
                "--add-modules=java.se",
                "-Djava.net.preferIPv4Stack=true",
                "-Djboss.home.dir=" + home,
                "-Djboss.cli.config=" + home.resolve("bin/jboss-cli.xml"),
                "-Djboss.server.base.dir=" + scratch(),
                "-Dorg.jboss.boot.log.file=" + scratch().resolve("log/server.log"),
                "-Dlogging.configuration="
                        + (name.endsWith("cli")
                                        ? home.resolve("bin/jboss-cli-logging.properties")
                                        : scratch().resolve("configuration/logging.properties"))
                                .toUri(),
                "-Dorg.jboss.logmanager.nocolor=true"));
        OPENED.forEach(opened -> command.add("--add-opens=" + opened + "=ALL-UNNAMED"));
        command.addAll(List.of(
                "-jar",
                home.resolve("jboss-modules.jar").toString(),
                "-mp",
                home.resolve("modules").toString(),
                name));
        command.addAll(List.of(arguments));
        return command;
    }

    /** The server deploys what is put here. */
    public Path deployments() {
        return scratch().resolve("deployments");
    }

    @Override
    Pattern started() {
        return Pattern.compile("WFLYSRV002[56]");
    }
}
