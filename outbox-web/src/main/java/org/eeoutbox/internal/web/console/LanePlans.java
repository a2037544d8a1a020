package org.eeoutbox.internal.web.console;

import java.time.ZoneOffset;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.internal.web.Words;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.Step;

/** The {@link Plan}s that rewind a consumer and remove a lane. */
public final class LanePlans {
    private LanePlans() {}

    static Plan rewind(Beans beans, String topic, Parameters asked) {
        String consumer = asked.required("consumer");
        return new Rewind(
                topic,
                consumer,
                beans.operations()
                        .rewindsTo(
                                topic, consumer, asked.logRange(ZoneOffset.UTC).from()));
    }

    public record Rewind(String topic, String consumer, long position) implements Plan {
        @Override
        public String title() {
            return "Rewind " + Plan.name(topic, Endpoint.consumer(consumer)) + "?";
        }

        @Override
        public String explanation() {
            return "From position " + Words.number(position)
                    + " on, it gets each event that it has not applied, also those that were discarded or parked."
                    + " They come after any later ones that it has applied already, so a new consumer is best rewound before it is deployed.";
        }

        @Override
        public String verb() {
            return "Rewind";
        }

        @Override
        public Step step(Beans beans, long after, String reason) {
            beans.operations().rewind(topic, consumer, new LogRange.Position(position), reason);
            return new Step(0, null);
        }

        @Override
        public String outcome(long changed) {
            return "Rewound " + consumer + " to position " + Words.number(position) + ".";
        }
    }

    public record Remove(String topic, Endpoint at) implements Plan {
        @Override
        public String title() {
            return "Remove " + Plan.name(topic, at) + "?";
        }

        @Override
        public String explanation() {
            return "It never gets the events that wait or are parked there, and retention no longer keeps them for it. If its application is only down, do nothing.";
        }

        @Override
        public String verb() {
            return "Remove";
        }

        @Override
        public boolean discards() {
            return true;
        }

        @Override
        public Step step(Beans beans, long after, String reason) {
            return new Step(beans.operations().remove(topic, at, reason), null);
        }

        @Override
        public String outcome(long changed) {
            return "Removed " + Plan.name(topic, at) + ", with " + Words.count(changed, "event") + " left.";
        }
    }
}
