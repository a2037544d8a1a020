package org.eeoutbox.launcher;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

public final class GlassFish extends DomainServer {
    private static final String LOGGING = """

            org.glassfish.main.jul.handler.SimpleLogHandler.formatter=org.glassfish.main.jul.formatter.OneLineFormatter
            """;

    private static final String CONFIG = "<config name=\"server-config\">";

    /** A WAR's class loader can fail when two threads load the first classes of a package. */
    private static final String ONE_DEPLOYER =
            "<system-property name=\"org.jboss.weld.bootstrap.concurrentDeployment\" value=\"false\"/>";

    private String commands = "";

    public GlassFish(Path build, Path folder, int port) {
        super(build, folder, port, "glassfish7");
    }

    @Override
    List<String> prepare(Database database, Map<String, Path> archives) throws IOException, InterruptedException {
        // Its OSGi shell would listen on a fixed port, and its heap would overrule JAVA_OPTS.
        createDomain(
                database,
                xml -> xml.replaceAll("<jvm-options>(-Dorg.glassfish.additionalOSGiBundlesToStart|-Xmx).*", "")
                        .replace(CONFIG, CONFIG + ONE_DEPLOYER + variables()),
                LOGGING);
        commands = commands("glassfish/" + database.kind() + "-resources.xml", archives, "")
                .toString();
        return commandLine();
    }

    @Override
    Pattern started() {
        return Pattern.compile("startup time");
    }

    /** It has no boot commands. */
    @Override
    void afterStart() throws IOException, InterruptedException {
        asadmin("multimode", "--file", commands);
    }

    /** Its resources cannot read the environment. Each character is a reference, so that no text is taken for markup. */
    private String variables() {
        return Stream.of("OUTBOX_DB_URL", "OUTBOX_DB_USER", "OUTBOX_DB_PASSWORD")
                .map(name -> "<system-property name=\"%s\" value=\"%s\"/>"
                        .formatted(
                                name,
                                environment
                                        .getOrDefault(name, "")
                                        .codePoints()
                                        .mapToObj(c -> "&#" + c + ";")
                                        .collect(Collectors.joining())))
                .collect(Collectors.joining());
    }
}
