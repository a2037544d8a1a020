package org.eeoutbox.bench.deployed;

import jakarta.jms.JMSException;
import jakarta.servlet.annotation.WebServlet;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import org.eeoutbox.bench.Env;
import org.eeoutbox.bench.Event;
import org.eeoutbox.bench.NoEvent;
import org.eeoutbox.bench.Workloads;

/** The workloads of an application that has only {@code outbox-client}, and so cannot stop the relay for a drain. */
@WebServlet("/client")
public class ClientServlet extends WorkloadServlet {
    private static final long serialVersionUID = 1L;

    @Override
    Suite suite(Env env, Orders orders, ThreadFactory threads) throws JMSException {
        var publisher = new NoEvent(env) {
            @Override
            public void publish(Event event) throws SQLException {
                orders.place(event);
            }

            @Override
            public void publishAll(List<Event> events) {
                orders.publish(events);
            }
        };
        return new Workloads(env, publisher, threads)::run;
    }
}
