package org.eeoutbox.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Payara Micro, which deploys WARs only. */
public final class PayaraMicro extends Server {
    private final Path jar;

    public PayaraMicro(Path build, Path folder, int port) {
        this(build, folder, port, build.resolve("payara-micro.jar"));
    }

    public PayaraMicro(Path build, Path folder, int port, Path jar) {
        super(build, folder, port);
        this.jar = jar;
    }

    /** Writes the boot files, and returns the arguments that use them. */
    public List<String> arguments(Database database) throws IOException {
        Files.createDirectories(folder);
        Path resources = Files.writeString(
                folder.resolve("resources.xml"), resource("payara/" + database.kind() + "-resources.xml"));
        Path postboot = Files.writeString(folder.resolve("postboot.txt"), "add-resources \"" + resources + "\"\n");
        return List.of(
                "--nohazelcast",
                "--disablephonehome",
                "--logproperties",
                copy("logging.properties"),
                "--prebootcommandfile",
                copy("preboot.txt"),
                "--postbootcommandfile",
                postboot.toString(),
                "--addlibs",
                build.resolve("lib").resolve(database.driverJar()).toString());
    }

    private String copy(String name) throws IOException {
        return Files.writeString(folder.resolve(name), resource("payara/" + name))
                .toString();
    }

    @Override
    List<String> prepare(Database database, Map<String, Path> archives) throws IOException {
        var arguments = new ArrayList<>(List.of("-jar", jar.toString(), "--port", String.valueOf(port)));
        arguments.addAll(arguments(database));
        for (var archive : archives.entrySet()) {
            arguments.addAll(List.of(
                    "--deploy",
                    named(archive.getKey(), archive.getValue(), scratch()).toString()));
        }
        return arguments;
    }

    @Override
    Pattern started() {
        return Pattern.compile(" ready in ");
    }
}
