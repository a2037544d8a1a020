package org.eeoutbox.bench.deployed;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedThreadFactory;
import jakarta.inject.Inject;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.concurrent.ThreadFactory;
import org.eeoutbox.bench.Env;
import org.eeoutbox.bench.Result;
import org.jspecify.annotations.Nullable;

/** Runs the workload that a request names, and answers with its result. */
public abstract class WorkloadServlet extends HttpServlet {
    private static final long serialVersionUID = 1L;

    @Resource
    private transient ManagedThreadFactory threads;

    @Inject
    private transient Orders orders;

    private transient @Nullable Suite suite;

    interface Suite {
        Result run(String workload, int size) throws Exception;
    }

    abstract Suite suite(Env env, Orders orders, ThreadFactory threads) throws Exception;

    @Override
    protected synchronized void doPost(HttpServletRequest request, HttpServletResponse response)
            throws ServletException {
        try {
            if (suite == null) {
                suite = suite(new Env(Pool.find(), System.getProperty("consumer.url")), orders, threads);
            }
            Result result = suite.run(request.getParameter("workload"), Integer.parseInt(request.getParameter("size")));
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
