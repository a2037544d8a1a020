package org.eeoutbox.bench.deployed;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedThreadFactory;
import jakarta.inject.Inject;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import javax.sql.DataSource;
import org.eeoutbox.bench.Env;
import org.eeoutbox.bench.Result;
import org.eeoutbox.internal.assembly.Pulse;
import org.eeoutbox.internal.parking.ParkedActions;
import org.jspecify.annotations.Nullable;

/** Runs the workload that a request names, and answers with its result. */
@WebServlet("/run")
public class BenchServlet extends HttpServlet {
    private static final long serialVersionUID = 1L;

    @Resource(lookup = "jdbc/outbox")
    private transient DataSource dataSource;

    @Resource
    private transient ManagedThreadFactory threads;

    @Inject
    private transient Orders orders;

    @Inject
    private transient ByHand byHand;

    @Inject
    private transient Pulse pulse;

    @Inject
    private transient ParkedActions actions;

    private transient @Nullable Scenarios scenarios;

    @Override
    protected synchronized void doPost(HttpServletRequest request, HttpServletResponse response)
            throws ServletException {
        try {
            if (scenarios == null) {
                scenarios = new Scenarios(
                        new Env(dataSource, System.getProperty("consumer.url")),
                        orders,
                        byHand,
                        pulse,
                        actions,
                        threads);
            }
            Result result =
                    scenarios.run(request.getParameter("workload"), Integer.parseInt(request.getParameter("size")));
            response.getOutputStream().write(result.line().getBytes(UTF_8));
        } catch (Exception e) {
            throw new ServletException(e);
        }
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) {
        response.setStatus(HttpServletResponse.SC_OK);
    }
}
