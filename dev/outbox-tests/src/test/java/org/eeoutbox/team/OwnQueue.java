package org.eeoutbox.team;

import jakarta.annotation.Resource;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSDestinationDefinition;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.eeoutbox.Envelope;

/** Defines a queue on the server's own broker, and prints the payloads that it holds. */
@WebServlet("/queue")
@JMSDestinationDefinition(
        name = "java:app/jms/Orders",
        interfaceName = "jakarta.jms.Queue",
        destinationName = "PhysicalOrders")
public class OwnQueue extends HttpServlet {
    @Resource
    private ConnectionFactory factory;

    @Resource(lookup = "java:app/jms/Orders")
    private Queue orders;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try (JMSContext jms = factory.createContext();
                JMSConsumer consumer = jms.createConsumer(orders)) {
            for (Message message; (message = consumer.receive(1000)) != null; ) {
                response.getWriter().println(Envelope.of(message).payload().text());
            }
        }
    }
}
