package org.eeoutbox.bench.deployed;

import jakarta.inject.Inject;
import jakarta.jms.JMSException;
import jakarta.servlet.annotation.WebServlet;
import java.util.concurrent.ThreadFactory;
import org.eeoutbox.bench.Env;
import org.eeoutbox.internal.assembly.Scheduler;
import org.eeoutbox.internal.parking.ParkedActions;

/** The workloads of an application that has the library. */
@WebServlet("/run")
public class BenchServlet extends WorkloadServlet {
    private static final long serialVersionUID = 1L;

    @Inject
    private transient ByHand byHand;

    @Inject
    private transient Scheduler scheduler;

    @Inject
    private transient ParkedActions actions;

    @Override
    Suite suite(Env env, Orders orders, ThreadFactory threads) throws JMSException {
        return new Scenarios(env, orders, byHand, scheduler, actions, threads)::run;
    }
}
