package org.eeoutbox.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import jakarta.json.Json;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import org.eeoutbox.OutboxException;
import org.eeoutbox.operations.Refusal;
import org.eeoutbox.store.DatabaseException;

/** An error as RFC 9457 has it. */
public record Problem(int status, String detail) {
    public static final String TYPE = "application/problem+json";

    public static Problem of(OutboxException error) {
        int status = error instanceof DatabaseException ? 503 : 400;
        if (error instanceof Refusal refusal) {
            status = switch (refusal.kind()) {
                case NOT_FOUND -> 404;
                case WRONG_STATE -> 409;
                case FORBIDDEN -> 403;
            };
        }
        return new Problem(status, requireNonNull(error.getMessage()));
    }

    public static Problem lackingRole() {
        return new Problem(403, "You do not have the role that this needs");
    }

    public String json() {
        Response.Status known = Response.Status.fromStatusCode(status);
        return Json.createObjectBuilder()
                .add("title", known == null ? "Error" : known.getReasonPhrase())
                .add("status", status)
                .add("detail", detail)
                .build()
                .toString();
    }

    public void send(HttpServletResponse response) throws IOException {
        response.setStatus(status);
        response.setContentType(TYPE);
        response.getOutputStream().write(json().getBytes(UTF_8));
    }
}
