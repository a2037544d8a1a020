package org.eeoutbox.internal.ejb.jms;

import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.transport.WillNotKeep;
import org.eeoutbox.spi.BrokerConnection;
import org.eeoutbox.spi.DestinationReport;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.spi.SendResult;
import org.eeoutbox.spi.Target;

/** Sends in a local JMS transaction or, where the session has none, one message. */
final class JmsConnection implements BrokerConnection {
    private final BrokerSession session;
    private volatile boolean spoilt;

    JmsConnection(BrokerSession session) {
        this.session = session;
    }

    @Override
    public SendResult send(Target target, List<Outgoing> messages, BooleanSupplier inTime) throws JMSException {
        Destination destination = destination(target, inTime);
        try {
            if (!session.send(destination, messages, target)
                    && !session.send(session.destination(target), messages, target)) {
                throw new WillNotKeep("the destination " + Text.quote(target.name()) + " keeps changing");
            }
            if (!inTime.getAsBoolean()) {
                throw new JMSException("The send was given up");
            }
            session.commit();
            return new SendResult.Accepted();
        } catch (WillNotKeep e) {
            throw e;
        } catch (JMSException | RuntimeException e) {
            SendResult result = JmsErrors.classify(e, session.isTransacted());
            // A refused duplicate has rolled back cleanly; after anything else the session's state is unknown.
            if (!(result instanceof SendResult.Duplicate)) {
                giveUp(inTime);
            }
            return result;
        }
    }

    private Destination destination(Target target, BooleanSupplier inTime) throws JMSException {
        try {
            return session.destination(target);
        } catch (WillNotKeep e) {
            throw e;
        } catch (JMSException | RuntimeException e) {
            giveUp(inTime);
            throw e;
        }
    }

    private void giveUp(BooleanSupplier inTime) {
        spoilt = true;
        if (inTime.getAsBoolean()) {
            session.close();
        }
    }

    @Override
    public void probe(Target target) throws JMSException {
        try {
            session.sendAndRollBack(session.destination(target));
        } catch (JMSException | RuntimeException e) {
            session.close();
            throw e;
        }
    }

    @Override
    public DestinationReport inspect(Target target) throws JMSException {
        try {
            return session.inspect(target);
        } catch (JMSException | RuntimeException e) {
            // An answer may still come, and be taken for the next question's.
            spoilt = true;
            throw e;
        }
    }

    @Override
    public Optional<String> brokerId() throws JMSException {
        Optional<ArtemisQueues> artemis = session.artemis();
        return artemis.isEmpty() ? Optional.empty() : artemis.get().nodeId();
    }

    @Override
    public int brokersBehindUrl() throws JMSException {
        Optional<ArtemisQueues> artemis = session.artemis();
        return artemis.isEmpty() ? 1 : artemis.get().brokers();
    }

    @Override
    public boolean isOpen() {
        return !spoilt && session.isOpen();
    }

    @Override
    public void close() {
        session.sever();
    }
}
