package org.eeoutbox.launcher;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

public final class PayaraServer extends DomainServer {
    private static final String LOGGING = """

            com.sun.enterprise.server.logging.GFFileHandler.rotationLimitInBytes=0
            com.sun.enterprise.server.logging.GFFileHandler.multiLineMode=false
            """;

    public PayaraServer(Path build, Path folder, int port) {
        super(build, folder, port, "payara6");
    }

    @Override
    List<String> prepare(Database database, Map<String, Path> archives) throws IOException, InterruptedException {
        createDomain(database, PayaraServer::keepToItself, LOGGING);
        return commandLine(
                "--postbootcommandfile",
                commands("payara/" + database.kind() + "-resources.xml", archives, "uptime\n")
                        .toString());
    }

    private static String keepToItself(String xml) {
        return xml.replace(";AUTO_SERVER=TRUE", "")
                .replaceAll("<hazelcast-config-specific-configuration", "$0 enabled=\"false\"")
                .replaceFirst(
                        "<config name=\"server-config\">", "$0<phone-home-runtime-configuration enabled=\"false\"/>");
    }

    @Override
    Pattern started() {
        return Pattern.compile("Boot Command uptime ");
    }

    @Override
    public Path log() {
        return scratch().resolve("domain/logs/server.log");
    }
}
