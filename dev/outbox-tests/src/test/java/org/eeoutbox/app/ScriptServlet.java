package org.eeoutbox.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

@WebServlet("/script")
public class ScriptServlet extends HttpServlet {
    @Inject
    private Script script;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        List<String> steps = new String(request.getInputStream().readAllBytes(), UTF_8)
                .lines()
                .toList();
        List<String> printed;
        try {
            printed = request.getQueryString() == null ? script.inTransaction(steps) : script.outsideTransaction(steps);
        } catch (RuntimeException e) {
            response.setStatus(HttpServletResponse.SC_CONFLICT);
            printed = Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
                    .map(Throwable::toString)
                    .toList();
        }
        response.getOutputStream().write(String.join("\n", printed).getBytes(UTF_8));
    }
}
