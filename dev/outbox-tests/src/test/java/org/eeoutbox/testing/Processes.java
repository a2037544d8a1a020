package org.eeoutbox.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Helpers for the processes that a test has started. */
public final class Processes {
    private Processes() {}

    /** Runs a command to its end and returns its output. */
    public static String run(ProcessBuilder command) throws IOException, InterruptedException {
        // A file, because a server that the command leaves running would keep a pipe open.
        Path output = Scratch.folder("command").resolve("output");
        int status = command.redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start()
                .waitFor();
        String printed = Files.readString(output);
        assertThat(status).as("%s printed %s", command.command(), printed).isZero();
        return printed;
    }

    public static void signal(String name, long pid) throws IOException, InterruptedException {
        run(new ProcessBuilder("bash", "-c", "kill -" + name + " " + pid));
    }
}
