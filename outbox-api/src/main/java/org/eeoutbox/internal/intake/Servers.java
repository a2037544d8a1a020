package org.eeoutbox.internal.intake;

/** Tells which server this is, where they differ in what the specifications leave open. */
public final class Servers {
    private Servers() {}

    public static boolean isLiberty() {
        return System.getProperty("wlp.install.dir") != null;
    }

    public static boolean isPayaraOrGlassFish() {
        return System.getProperty("com.sun.aas.instanceRoot") != null;
    }
}
