package org.eeoutbox.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URL;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.Secrets;
import org.eeoutbox.spi.BrokerConnection;
import org.eeoutbox.spi.BrokerSettings;
import org.eeoutbox.spi.Source;
import org.eeoutbox.spi.Subscription;
import org.eeoutbox.spi.Transport;
import org.eeoutbox.spi.TransportProvider;
import org.jspecify.annotations.Nullable;

/** Sends to and receives from {@code kafka://host:9092,other:9092?setting=value}, where the settings are the producer's. */
public final class KafkaProvider implements TransportProvider {
    private static final Pattern URL =
            Pattern.compile("kafka://([^\\s/?@,]+:\\d+(?:\\s*,\\s*[^\\s/?@,]+:\\d+)*)/?(?:\\?(.*))?");
    private static final int LINGER_MILLIS = 100;
    private static final String IN_FLIGHT = ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION;

    /** What the guarantees rest on. */
    private static final Map<String, Object> FIXED = Map.of(
            "acks", "all",
            "enable.idempotence", "true",
            "partitioner.ignore.keys", "false",
            "key.serializer", ByteArraySerializer.class,
            "value.serializer", ByteArraySerializer.class);

    public KafkaProvider() {}

    @Override
    public Set<String> schemes() {
        return Set.of("kafka");
    }

    @Override
    public Transport create(BrokerSettings settings) {
        Matcher url = URL.matcher(settings.url());
        if (!url.matches()) {
            throw new OutboxException("The Kafka URL cannot be read. Write kafka://host:9092,other:9092?setting=value,"
                    + " with any login in the user and password settings");
        }
        Map<String, Object> config = defaults(settings);
        config.put("bootstrap.servers", url.group(1));
        config.putAll(parameters(requireNonNullElse(url.group(2), "")));
        config.putAll(FIXED);
        if (settings.user() != null) {
            config.putIfAbsent("sasl.jaas.config", login(settings, String.valueOf(config.get("sasl.mechanism"))));
        }
        try {
            ProducerConfig.configDef().parse(config);
        } catch (ConfigException e) {
            // A wrong separator makes the settings after it part of the value that is quoted.
            throw new OutboxException(
                    "The Kafka URL has a wrong setting: " + Secrets.hideLikely(String.valueOf(e.getMessage())));
        }
        if (config.get("sasl.jaas.config") instanceof String login) {
            checkLogin(login);
        }
        boolean oneAtATime = String.valueOf(config.get(IN_FLIGHT)).equals("1");
        return new Transport() {
            @Override
            public boolean keepsOrder() {
                return oneAtATime;
            }

            @Override
            public BrokerConnection connect() {
                return new KafkaConnection(config);
            }

            @Override
            public Subscription subscribe(Source source) throws InterruptedException {
                return new KafkaSubscription(config, source);
            }
        };
    }

    private static Map<String, Object> defaults(BrokerSettings settings) {
        int timeout = (int) settings.sendTimeout().toMillis();
        var config = new HashMap<String, Object>();
        // Short of the relay's deadline, so that a stalled topic shows Kafka's own reason.
        config.put("max.block.ms", timeout / 2);
        config.put("request.timeout.ms", timeout * 3 / 4);
        config.put("delivery.timeout.ms", timeout * 3 / 4 + LINGER_MILLIS);
        // Each send ends with a flush, long before this time.
        config.put("linger.ms", LINGER_MILLIS);
        config.put("batch.size", 64 << 10);
        config.put(IN_FLIGHT, 1);
        // Above any payload, so that the topic's limit decides.
        config.put("max.request.size", 17 << 20);
        config.put("reconnect.backoff.max.ms", 3000);
        config.put("enable.metrics.push", false);
        if (settings.user() != null) {
            config.put("security.protocol", "SASL_SSL");
            config.put("sasl.mechanism", "PLAIN");
        }
        return config;
    }

    private static Map<String, String> parameters(String query) {
        var parameters = new HashMap<String, String>();
        for (String pair : query.isBlank() ? List.<String>of() : List.of(query.split("&"))) {
            String[] parts = pair.split("=", 2);
            String name = parts[0].strip().toLowerCase(Locale.ROOT);
            if (parts.length < 2 || !name.matches("[a-z0-9.]+")) {
                throw new OutboxException(
                        "The Kafka URL's settings must be name=value, with any & in a value written %26");
            }
            if (!ProducerConfig.configNames().contains(name)) {
                throw new OutboxException("The Kafka URL has " + name + ", which is not a setting of Kafka's producer");
            }
            String value = decode(name, parts[1].strip());
            if (name.equals("transactional.id")
                    || !value.equalsIgnoreCase(FIXED.getOrDefault(name, value).toString())) {
                throw new OutboxException(
                        "The Kafka URL may not change " + name + ", on which the outbox's guarantees rest");
            }
            parameters.put(name, value);
        }
        return parameters;
    }

    private static String decode(String name, String value) {
        try {
            // A plus is a space only in forms.
            return URLDecoder.decode(value.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new OutboxException("The Kafka URL's " + name + " has a % that is not written %25");
        }
    }

    /** At each connection, Kafka's parser would quote the word at which it fails, which can be part of the password. */
    private static void checkLogin(String login) {
        try {
            JaasContext.loadClientContext(Map.of("sasl.jaas.config", new Password(login)));
        } catch (IllegalArgumentException | KafkaException e) {
            throw new OutboxException("Kafka cannot read the login. The user and the password may have no line break,"
                    + " and a sasl.jaas.config needs one allowed login module, quoted values and a closing semicolon");
        }
    }

    private static String login(BrokerSettings settings, String mechanism) {
        return "org.apache.kafka.common.security.%s required username=%s password=%s;"
                .formatted(
                        mechanism.startsWith("SCRAM") ? "scram.ScramLoginModule" : "plain.PlainLoginModule",
                        quoted(settings.user()),
                        quoted(settings.password()));
    }

    private static String quoted(@Nullable String text) {
        return '"' + requireNonNullElse(text, "").replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
