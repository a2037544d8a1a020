package org.eeoutbox.internal.web.action;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.ejb.EJBAccessException;
import jakarta.inject.Inject;
import jakarta.json.JsonObject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.internal.web.Problem;
import org.eeoutbox.internal.web.RequestMemory;
import org.eeoutbox.internal.web.access.BrowserGuard;

/** Takes the requests of {@code actions.js}. The body is a query string, whose {@code do} names the action. */
@WebServlet("/act")
public class ActionServlet extends HttpServlet {
    private static final long serialVersionUID = 1L;

    @Inject
    private transient OnParked parked;

    @Inject
    private transient OnContent content;

    @Inject
    private transient OnScheduled scheduled;

    @Inject
    private transient OnLanes lanes;

    @Inject
    private transient OnTypes types;

    @Inject
    private transient OnHistory history;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        byte[] body = request.getInputStream().readNBytes((int) RequestMemory.MAX_BODY_BYTES + 1);
        try {
            if (request.getHeader(BrowserGuard.SCRIPT) == null) {
                new Problem(403, "This is for the console's own pages. Programs use the API under /v1").send(response);
            } else if (body.length > RequestMemory.MAX_BODY_BYTES) {
                Problem.tooLarge(RequestMemory.MAX_BODY_BYTES).send(response);
            } else {
                JsonObject answer = answer(Parameters.ofQuery(new String(body, UTF_8)));
                response.setContentType("application/json");
                response.getOutputStream().write(answer.toString().getBytes(UTF_8));
            }
        } catch (OutboxException e) {
            Problem.of(e).send(response);
        } catch (EJBAccessException e) {
            Problem.lackingRole().send(response);
        }
    }

    private JsonObject answer(Parameters asked) {
        String name = asked.required("do");
        Action action = Stream.of(
                        parked.actions(),
                        content.actions(),
                        scheduled.actions(),
                        lanes.actions(),
                        types.actions(),
                        history.actions())
                .flatMap(actions -> Stream.ofNullable(actions.get(name)))
                .findAny()
                .orElseThrow(() -> new OutboxException("There is no action " + Text.quote(name)));
        Function<Parameters, Question> ask = action.ask();
        return ask == null || asked.text("confirmed") != null
                ? action.step().apply(asked).json()
                : ask.apply(asked).json();
    }
}
