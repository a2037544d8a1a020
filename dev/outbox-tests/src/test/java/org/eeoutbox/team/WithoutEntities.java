package org.eeoutbox.team;

import jakarta.annotation.Resource;
import jakarta.inject.Inject;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.transaction.UserTransaction;
import org.eeoutbox.Event;
import org.eeoutbox.Inbox;
import org.eeoutbox.OutboxService;

/** Needs no persistence unit. It takes lines of a topic, a key and a payload, and publishes each one once. */
@WebServlet("/script")
public class WithoutEntities extends HttpServlet {
    @Inject
    private OutboxService outbox;

    @Inject
    private Inbox inbox;

    @Resource
    private UserTransaction transaction;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws ServletException {
        try {
            transaction.begin();
            request.getReader().lines().map(line -> line.split(" ")).forEach(this::publishOnce);
            transaction.commit();
        } catch (Exception e) {
            throw new ServletException(e);
        }
    }

    private void publishOnce(String[] words) {
        inbox.once(
                words[0],
                "" + words[2].hashCode(),
                () -> outbox.publish(Event.of(words[0], "Test").key(words[1]).payload(words[2])));
    }
}
