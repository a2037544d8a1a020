package org.eeoutbox.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Open Liberty, with a new server at each start. */
public final class Liberty extends Server {
    private static final String SERVER = """
            <server>
              <include location="outbox.xml"/>
              <httpEndpoint id="defaultHttpEndpoint" host="127.0.0.1" httpPort="%s" httpsPort="-1"/>
              <applicationMonitor pollingRate="200ms"/>
              <logging maxFileSize="0"/>
              %s
            </server>""";

    private final String moreSettings;

    /** The settings are further elements of {@code server.xml}. */
    public Liberty(Path build, Path folder, int port, String moreSettings) {
        super(build, folder, port);
        this.moreSettings = moreSettings;
    }

    private Path server() {
        return scratch().resolve("servers/outbox");
    }

    @Override
    List<String> prepare(Database database, Map<String, Path> archives) throws IOException {
        Path home = build.resolve("wlp");
        environment.put("WLP_USER_DIR", scratch().toString());
        Files.createDirectories(deployments());
        copyDriver(database, server().resolve("jdbc"));
        Files.writeString(server().resolve("outbox.xml"), resource("liberty/outbox.xml"));
        Files.writeString(server().resolve("server.xml"), SERVER.formatted(port, moreSettings));
        for (var archive : archives.entrySet()) {
            named(archive.getKey(), archive.getValue(), deployments());
        }
        // What its own script passes.
        var arguments = new ArrayList<>(List.of(
                "-javaagent:" + home.resolve("bin/tools/ws-javaagent.jar"),
                "-Djava.awt.headless=true",
                "-Djdk.attach.allowAttachSelf=true"));
        Files.readAllLines(home.resolve("lib/platform/java/java9.options")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .forEach(arguments::add);
        arguments.addAll(List.of("-jar", home.resolve("bin/tools/ws-server.jar").toString(), "outbox"));
        return arguments;
    }

    /** The server deploys what is put here. */
    public Path deployments() {
        return server().resolve("dropins");
    }

    @Override
    public Path log() {
        return server().resolve("logs/messages.log");
    }

    @Override
    Pattern started() {
        return Pattern.compile("CWWKF0011I");
    }
}
