package org.eeoutbox.internal.web.console;

import java.io.Serializable;
import java.util.List;
import org.eeoutbox.internal.web.Words;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.ParkedFilter;
import org.eeoutbox.status.Step;
import org.jspecify.annotations.Nullable;

/** An action that has been counted and described, and waits to be confirmed. */
public interface Plan extends Serializable {
    String title();

    String explanation();

    /** The word on its button. */
    String verb();

    /** Whether it gives events up, and so needs a reason. */
    default boolean discards() {
        return false;
    }

    /** How many events it is meant for; 0 for an action on a topic as such. */
    default long events() {
        return 0;
    }

    Step step(Beans beans, long after, String reason);

    /** What to say once it has changed this many events. */
    String outcome(long changed);

    static String name(String topic, @Nullable Endpoint at) {
        return at == null ? topic : "the " + at + " of " + topic;
    }

    /** There are several filters only for the rows of one page, which take one step. */
    record OnParked(boolean discards, List<ParkedFilter> filters, long events, long held) implements Plan {
        @Override
        public String title() {
            return verb() + " " + Words.count(events, "parked event") + "?";
        }

        @Override
        public String explanation() {
            String them = events == 1 ? "it" : "them";
            String behind = "The " + Words.count(held, "event") + " held behind " + them;
            if (discards) {
                return "This cannot be undone, and it breaks the key's order: consumers will get later events of the key without ever getting "
                        + (events == 1 ? "this one." : "these.")
                        + (held == 0 ? "" : " " + behind + " will go on at once.");
            }
            return "What still fails will be parked again."
                    + (held == 0 ? "" : " " + behind + " will follow, in order.");
        }

        @Override
        public String verb() {
            return discards ? "Discard" : "Replay";
        }

        @Override
        public Step step(Beans beans, long after, String reason) {
            return filters.stream()
                    .map(filter -> discards
                            ? beans.operations().discardMatching(filter, after, reason)
                            : beans.operations().replayMatching(filter, after, reason))
                    .reduce((some, more) -> new Step(some.events() + more.events(), null))
                    .orElseThrow();
        }

        @Override
        public String outcome(long changed) {
            return (discards ? "Discarded " : "Replayed ") + Words.count(changed, "event") + "."
                    + (changed < events ? " Someone else was first with " + Words.number(events - changed) + "." : "");
        }
    }

    record DiscardWaiting(String topic, @Nullable Endpoint at, long events, long through) implements Plan {
        @Override
        public String title() {
            return "Discard " + Words.count(events, "waiting event") + " of " + name(topic, at) + "?";
        }

        @Override
        public String explanation() {
            return "This is for a topic that should never have existed, such as a mistyped one. It cannot be undone, and it breaks each key's order."
                    + " If the destination is only down, do nothing: the events will be sent when it is back.";
        }

        @Override
        public String verb() {
            return "Discard";
        }

        @Override
        public boolean discards() {
            return true;
        }

        @Override
        public Step step(Beans beans, long after, String reason) {
            return new Step(beans.operations().discardWaiting(topic, at, through, reason), null);
        }

        @Override
        public String outcome(long changed) {
            return "Discarded " + Words.count(changed, "event") + " of " + name(topic, at) + ".";
        }
    }

    record SetPaused(String topic, @Nullable Endpoint at, boolean paused) implements Plan {
        @Override
        public String title() {
            return verb() + " " + name(topic, at) + "?";
        }

        @Override
        public String explanation() {
            return paused
                    ? "All nodes stop it after the batch in flight. Publishing and every other lane go on, and nothing is lost."
                    : "What has waited will follow, in order.";
        }

        @Override
        public String verb() {
            return paused ? "Pause" : "Resume";
        }

        @Override
        public Step step(Beans beans, long after, String reason) {
            if (paused) {
                beans.operations().pause(topic, at, reason);
            } else {
                beans.operations().resume(topic, at, reason);
            }
            return new Step(0, null);
        }

        @Override
        public String outcome(long changed) {
            return (paused ? "Paused " : "Resumed ") + name(topic, at) + ".";
        }
    }
}
