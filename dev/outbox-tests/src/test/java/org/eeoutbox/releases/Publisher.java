package org.eeoutbox.releases;

import jakarta.annotation.Resource;
import jakarta.inject.Inject;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.transaction.UserTransaction;
import org.eeoutbox.Event;
import org.eeoutbox.OutboxService;

/** Takes lines of a type, a key and a payload, and publishes them to {@code orders} in one transaction. */
@WebServlet("/script")
public class Publisher extends HttpServlet {
    @Inject
    private OutboxService outbox;

    @Resource
    private UserTransaction transaction;

    /** Says that the application has been deployed. */
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) {}

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws ServletException {
        try {
            transaction.begin();
            request.getReader()
                    .lines()
                    .map(line -> line.split(" "))
                    .forEach(words -> outbox.publish(
                            Event.of("orders", words[0]).key(words[1]).payload(words[2])));
            transaction.commit();
        } catch (Exception e) {
            throw new ServletException(e);
        }
    }
}
