package org.eeoutbox.internal.wire;

import java.util.Set;

/** The one definition of the wire's names, for all that write or read an event. */
public final class Wire {
    /** Comes before an attribute's name in JMS and AMQP. */
    public static final String PREFIX = "cloudEvents_";

    public static final String KAFKA_PREFIX = "ce_";

    public static final String SPEC_VERSION = "specversion";
    public static final String ID = "id";
    public static final String SOURCE = "source";
    public static final String TYPE = "type";
    public static final String TIME = "time";
    public static final String SEQUENCE = "sequence";
    public static final String CONTENT_TYPE = "datacontenttype";
    public static final String KEY = "subject";
    public static final String TENANT = "tenant";
    public static final String PAYLOAD_VERSION = "dataversion";
    public static final String TRACEPARENT = "traceparent";

    /** An event holds it as a header. */
    public static final String TRACESTATE = "tracestate";

    /** The value of {@link #SPEC_VERSION}. */
    public static final String CLOUD_EVENTS = "1.0";

    public static final String JMS_TYPE = "JMSType";
    public static final String JMS_GROUP = "JMSXGroupID";

    public static final String CORRELATION_ID = "JMSCorrelationID";
    public static final String PRIORITY = "JMSPriority";
    public static final String EXPIRY = "JMSExpiration";
    public static final String REPLY_TO = "JMSReplyTo";

    /** The headers for which most messages have fields of their own. */
    public static final Set<String> FIELDS = Set.of(CORRELATION_ID, PRIORITY, EXPIRY, REPLY_TO);

    private static final String ZEROS = "0".repeat(19);

    private Wire() {}

    /** Whether a JMS property is the sender's own, and not one of JMS or of a broker. */
    public static boolean isUsers(String property) {
        return !property.startsWith("JMS") && !property.startsWith("_");
    }

    /** A position as the attribute {@link #SEQUENCE}. It is padded, since CloudEvents compares sequences as text. */
    public static String sequence(long position) {
        String digits = Long.toString(position);
        return ZEROS.substring(digits.length()) + digits;
    }
}
