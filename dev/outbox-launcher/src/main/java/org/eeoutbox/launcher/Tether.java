package org.eeoutbox.launcher;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** A Java agent that ends a server when its standard input closes, so that a killed launcher leaves none behind. */
public final class Tether {
    private Tether() {}

    public static void premain(String arguments) {
        // Kept from the server: Payara Server would wait for a password on it.
        InputStream input = System.in;
        System.setIn(InputStream.nullInputStream());
        var watcher = new Thread(() -> exitAtEndOfInput(input), "tether");
        watcher.setDaemon(true);
        watcher.start();
    }

    @SuppressWarnings("SystemExitOutsideMain")
    private static void exitAtEndOfInput(InputStream input) {
        try {
            input.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            System.exit(0);
        }
    }
}
