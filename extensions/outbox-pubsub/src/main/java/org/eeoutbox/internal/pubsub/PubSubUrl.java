package org.eeoutbox.internal.pubsub;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.Text;
import org.jspecify.annotations.Nullable;

/**
 * What a broker's URL says, and the names of its project's topics and subscriptions.
 *
 * @param isEmulator whether to do without TLS and without credentials
 * @param keyFile a service account's key; null for the application default credentials
 */
record PubSubUrl(
        String host,
        int port,
        String project,
        boolean isEmulator,
        @Nullable String keyFile) {
    private static final String FORM = "pubsub://<region>-pubsub.googleapis.com/<project>";

    // A project's id can start with a domain and a colon.
    private static final Pattern URL = Pattern.compile(
            "pubsub://(?<host>[A-Za-z\\d][A-Za-z\\d.-]*)(?::(?<port>\\d{1,5}))?/(?<project>[a-z\\d][a-z\\d.:-]*)/?"
                    + "(?:\\?(?:(?<emulator>emulator=true)|credentials=(?<file>[^&]+)))?");

    private static final Pattern NAME = Pattern.compile("(?!goog)[A-Za-z][\\w.~+%-]{2,254}");
    private static final int HTTPS = 443;
    private static final int LAST_PORT = 65_535;

    static PubSubUrl parse(String text) {
        Matcher url = URL.matcher(text);
        int port = url.matches() ? (url.group("port") == null ? HTTPS : Integer.parseInt(url.group("port"))) : 0;
        if (port == 0 || port > LAST_PORT) {
            throw new OutboxException("The Pub/Sub URL cannot be read. Write " + FORM
                    + ", which may end with either ?credentials=<file> or ?emulator=true");
        }
        if (url.group("host").equalsIgnoreCase("pubsub.googleapis.com")) {
            throw new OutboxException(
                    "Pub/Sub keeps a key's order only within one region, and its global endpoint can lead to any. Write "
                            + FORM);
        }
        return new PubSubUrl(
                url.group("host"), port, url.group("project"), url.group("emulator") != null, url.group("file"));
    }

    String topic(String name) {
        return resource("topic", name);
    }

    String subscription(String name) {
        return resource("subscription", name);
    }

    // Pub/Sub answers a bad name as it does a bad message, and events would be blamed for it.
    private String resource(String kind, String name) {
        if (!NAME.matcher(name).matches()) {
            throw new OutboxException("Pub/Sub allows no " + kind + " named " + Text.quote(name)
                    + ". A name has 3 to 255 of A-Z a-z 0-9 . _ - and starts with a letter, but not with goog");
        }
        return "projects/" + project + "/" + kind + "s/" + name;
    }
}
