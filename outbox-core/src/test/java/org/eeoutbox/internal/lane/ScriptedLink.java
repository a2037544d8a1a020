package org.eeoutbox.internal.lane;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.eeoutbox.internal.transport.Link;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.spi.SendResult;

/** A broker that answers as a test tells it to, and notes the positions of each send. */
final class ScriptedLink implements Link {
    final List<List<Long>> sends = new ArrayList<>();
    final List<Long> stored = new ArrayList<>();
    Function<List<Long>, SendResult> answer = positions -> new SendResult.Accepted();
    boolean atomic = true;
    boolean probePasses = true;
    int probes;

    /** Refuses every send that has this position. */
    void refuse(long position) {
        answer = positions -> positions.contains(position)
                ? new SendResult.Failed(new Exception("refused"))
                : new SendResult.Accepted();
    }

    @Override
    public boolean isAtomic() {
        return atomic;
    }

    @Override
    public SendResult send(List<Outgoing> messages) {
        List<Long> positions =
                messages.stream().map(message -> message.envelope().position()).toList();
        sends.add(positions);
        SendResult result = answer.apply(positions);
        if (result instanceof SendResult.Accepted) {
            stored.addAll(positions);
        }
        return result;
    }

    @Override
    public boolean probe() {
        probes++;
        return probePasses;
    }

    @Override
    public void abort() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void close() {}
}
