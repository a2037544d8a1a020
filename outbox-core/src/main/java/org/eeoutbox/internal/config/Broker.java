package org.eeoutbox.internal.config;

import org.jspecify.annotations.Nullable;

/**
 * How to reach one broker.
 *
 * @param url with its scheme in lower case
 * @param id what the nodes know it by, in place of what it calls itself
 */
public record Broker(
        String url,
        @Nullable String user,
        @Nullable String password,
        @Nullable String id,
        Prefix prefix) {
    /** For error messages. */
    public static final String FORMS = "tcp://host:61616 for Artemis, amqp://host:5672 for RabbitMQ, kafka://host:9092,"
            + " nats://host:4222, pubsub://endpoint/project for Google Pub/Sub,"
            + " amqp10://host:5672 for AMQP 1.0, or jndi:<name> for a connection factory of the server's,"
            + " such as jndi:java:comp/DefaultJMSConnectionFactory";

    // Artemis puts a list of URLs in parentheses.
    public String scheme() {
        return url.substring(url.startsWith("(") ? 1 : 0, url.indexOf(':'));
    }

    /** Its kind, as OpenTelemetry's attribute {@code messaging.system} has it. */
    public String system() {
        return switch (scheme()) {
            case "tcp" -> "activemq";
            case "jndi" -> "jms";
            case "amqp", "amqps" -> "rabbitmq";
            case "amqp10", "amqp10s" -> url.contains(".servicebus.") ? "servicebus" : "amqp";
            case "pubsub" -> "gcp_pubsub";
            case "tls" -> "nats";
            default -> scheme();
        };
    }

    /** What follows the scheme {@code jndi}. */
    public String jndiName() {
        return url.substring(url.indexOf(':') + 1);
    }

    /** Leaves out the password, and the URL's login and parameters, which may hold one. */
    @Override
    public String toString() {
        // With an @ after a ?, either side of it could be the password.
        if (url.matches("[^?;]*[?;].*@.*")) {
            return scheme() + "://…";
        }
        String shown = url.replaceAll("//.*@", "//")
                .replaceAll(url.startsWith("(") ? "[?;].*?(?=,tcp://|\\)[?;]|\\)?$)" : "[?;].*", "");
        // A parameter may also follow a wrong separator.
        return scheme().equals("jndi") ? shown : shown.replaceAll("=.*", "=…");
    }
}
