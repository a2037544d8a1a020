package org.eeoutbox.bench;

import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.util.BitSet;

/** Consumes the queues during one workload, and checks what arrives against what was committed. */
final class Receiver implements AutoCloseable {
    private final Connection connection;
    private final Event.Shape shape;
    private final long[] arrivedAt;
    private final int[] highestOfKey;
    private final BitSet seen = new BitSet();
    private int distinct;
    private int repeats;
    private int outOfOrder;
    private long lastArrival;

    Receiver(Env env, Event.Shape shape, int maxEvents) throws JMSException {
        this.shape = shape;
        arrivedAt = new long[maxEvents];
        highestOfKey = new int[shape.keys()];
        connection = env.connectionFactory().createConnection();
        Session session = connection.createSession(Session.DUPS_OK_ACKNOWLEDGE);
        for (int topic = 0; topic < shape.topics(); topic++) {
            // The window is a consumer's, and two hundred full ones would fill a small heap.
            String window = shape.topics() == 1 ? "" : "?consumer-window-size=65536";
            session.createConsumer(session.createQueue(shape.queue(topic) + window))
                    .setMessageListener(this::onMessage);
        }
        connection.start();
    }

    private synchronized void onMessage(Message message) {
        long now = System.nanoTime();
        int id;
        try {
            String json = message.getBody(String.class);
            id = Event.idOf(json);
            // One that is altered or not persistent counts as missing.
            if (!json.equals(shape.event(id).json()) || message.getJMSDeliveryMode() != DeliveryMode.PERSISTENT) {
                return;
            }
        } catch (JMSException e) {
            throw new IllegalStateException(e);
        }
        if (seen.get(id)) {
            repeats++;
            return;
        }
        seen.set(id);
        distinct++;
        arrivedAt[id] = now;
        lastArrival = now;
        outOfOrder += id < highestOfKey[id % shape.keys()] ? 1 : 0;
        highestOfKey[id % shape.keys()] = Math.max(id, highestOfKey[id % shape.keys()]);
    }

    void await(int count) throws InterruptedException {
        long start = System.nanoTime();
        while (distinct() < count && Workloads.secondsSince(start) < Workloads.CAP_SECONDS) {
            Thread.sleep(5);
        }
    }

    Result checked(BitSet committed, double rate, double p50, double p99, String notes) throws InterruptedException {
        // Time for late repeats.
        Thread.sleep(200);
        synchronized (this) {
            var missing = (BitSet) committed.clone();
            missing.andNot(seen);
            return new Result(rate, p50, p99, missing.cardinality(), repeats, outOfOrder, notes);
        }
    }

    synchronized int distinct() {
        return distinct;
    }

    synchronized long lastArrival() {
        return lastArrival;
    }

    synchronized long arrivedAt(int id) {
        return arrivedAt[id];
    }

    @Override
    public void close() throws JMSException {
        connection.close();
    }
}
