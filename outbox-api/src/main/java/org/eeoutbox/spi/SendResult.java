package org.eeoutbox.spi;

import java.util.ArrayList;
import java.util.List;

/** What the broker made of a send. */
public sealed interface SendResult {
    /** It has stored every message, as durably as it can. */
    record Accepted() implements SendResult {}

    /** It already has one or more of the messages, and has stored none of the others. */
    record Duplicate() implements SendResult {}

    /** It failed, perhaps because of one of the messages. It may have stored any of them. */
    record Failed(Throwable error) implements SendResult {}

    /**
     * No message is to blame. It may have stored any of them.
     *
     * @param trySmaller whether fewer messages might have passed
     */
    record Unavailable(Throwable error, boolean trySmaller) implements SendResult {}

    /** It has stored some. For the others it has failed or is unavailable. */
    record Partly(List<Outgoing> stored, SendResult others) implements SendResult {}

    /** Sums up a broker's answers to each message. Messages after the last answer were not sent, because of an earlier one. */
    static SendResult of(List<Outgoing> messages, List<SendResult> answers) {
        var stored = new ArrayList<Outgoing>();
        SendResult others = null;
        for (int i = 0; i < answers.size(); i++) {
            SendResult answer = answers.get(i);
            if (answer instanceof Accepted) {
                stored.add(messages.get(i));
            } else if (others == null || (answer instanceof Failed && others instanceof Unavailable)) {
                // A refused message can take its neighbours with it, and only a failure has the relay look for it.
                others = answer;
            }
        }
        if (others == null && stored.size() < messages.size()) {
            throw new IllegalArgumentException("Some messages have no answer");
        }
        return others == null ? new Accepted() : new Partly(stored, others);
    }
}
