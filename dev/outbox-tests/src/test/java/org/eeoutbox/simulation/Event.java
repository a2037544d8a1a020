package org.eeoutbox.simulation;

import java.util.List;
import java.util.UUID;

/** What the simulation knows of one event, whatever its lane. */
final class Event implements Cloneable {
    static final List<String> TYPES = List.of("A", "B", "C", "Z");

    /** The latest place of an event that an open transaction is publishing or cancelling. */
    static final long OPEN = Long.MAX_VALUE;

    final int number;
    final UUID id;
    final String topic;
    final String type;
    final String key;
    String payload;
    long dueMillis;

    /** It takes its place in the log between these moments of {@link Oracle#now}. Events that overlap have no order. */
    long earliest;

    long latest = OPEN;

    /** The number of the first event of its transaction; 0 for a delayed one, which leaves that order. */
    int transaction;

    boolean committed;
    /** Its transaction rolled back, or it was cancelled. */
    boolean withdrawn;

    boolean erased;
    int resendsInFlight;
    /** A resend may have had it in hand when it was erased. */
    boolean mayBeResentAnyway;

    boolean received;
    /** The queue has given it out again, or its append has failed, so the log may have it twice. */
    boolean repeated;

    /** The broker refuses its original payload at present. */
    boolean refused;
    /** It is malformed, or the broker has refused it. */
    boolean guilty;

    /** Some destination has been sent it, or has had it discarded. */
    boolean touched;

    /** The payloads of its corrections at destinations. The list is replaced and never changed, since copies share it. */
    List<String> corrections = List.of();

    Event(int number, String topic, String type, String key) {
        this.number = number;
        this.topic = topic;
        this.type = type;
        this.key = key;
        id = new UUID(0, number);
    }

    boolean exists() {
        return committed && !withdrawn;
    }

    boolean isBefore(Event other) {
        return latest < other.earliest
                || (transaction != 0 && transaction == other.transaction && number < other.number);
    }

    boolean sharesKeyWith(Event other) {
        return key != null && key.equals(other.key) && topic.equals(other.topic);
    }

    /** Whether a lane must deliver this event before the other. */
    boolean leads(Event other) {
        return sharesKeyWith(other) && isBefore(other);
    }

    Event copy() {
        try {
            return (Event) clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public String toString() {
        return "#%s(%s %s %s)".formatted(number, topic, type, key);
    }
}
