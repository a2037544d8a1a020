package org.eeoutbox.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import jakarta.json.Json;
import jakarta.json.JsonObjectBuilder;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.util.Map;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.jdbc.DatabaseException;
import org.eeoutbox.status.HistoryGone;
import org.eeoutbox.status.Refusal;
import org.jspecify.annotations.Nullable;

/** An error as RFC 9457 has it. With 410, {@code earliest} is the position from which the history is whole. */
public record Problem(int status, String detail, @Nullable Long earliest) {
    public static final String TYPE = "application/problem+json";

    public Problem(int status, String detail) {
        this(status, detail, null);
    }

    public static Problem of(OutboxException error) {
        if (error instanceof HistoryGone gone) {
            return new Problem(410, requireNonNull(gone.getMessage()), gone.earliest());
        }
        int status = error instanceof DatabaseException ? 503 : 400;
        if (error instanceof Refusal refusal) {
            status = switch (refusal.kind()) {
                case NOT_FOUND -> 404;
                case WRONG_STATE -> 409;
                case FORBIDDEN -> 403;
                case BUSY -> 503;
            };
        }
        return new Problem(status, requireNonNull(error.getMessage()));
    }

    public static Problem lackingRole() {
        return new Problem(403, "You do not have the role that this needs");
    }

    public static Problem tooLarge(long limit) {
        return new Problem(413, "The body is larger than this call's limit of " + Words.count(limit, "byte"));
    }

    public Map<String, String> headers() {
        return status == 503 ? Map.of("Retry-After", "1") : Map.of();
    }

    public String json() {
        Response.Status known = Response.Status.fromStatusCode(status);
        JsonObjectBuilder json = Json.createObjectBuilder()
                .add("title", known == null ? "Error" : known.getReasonPhrase())
                .add("status", status)
                .add("detail", detail);
        return (earliest == null ? json : json.add("earliest", earliest.longValue()))
                .build()
                .toString();
    }

    public void send(HttpServletResponse response) throws IOException {
        response.setStatus(status);
        response.setContentType(TYPE);
        headers().forEach(response::setHeader);
        // Closed, or WildFly would put the error page in place of a login's refusal.
        try (var body = response.getOutputStream()) {
            body.write(json().getBytes(UTF_8));
        }
    }
}
