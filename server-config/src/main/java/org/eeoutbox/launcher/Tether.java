package org.eeoutbox.launcher;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** A Java agent that ends a server when its standard input closes, so that a killed launcher leaves none behind. */
public final class Tether {
    private Tether() {}

    public static void premain(String arguments) {
        var watcher = new Thread(Tether::exitAtEndOfInput, "tether");
        watcher.setDaemon(true);
        watcher.start();
    }

    @SuppressWarnings("SystemExitOutsideMain")
    private static void exitAtEndOfInput() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            System.exit(0);
        }
    }
}
