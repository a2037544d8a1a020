package org.eeoutbox.internal.web.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.ejb.EJBAccessException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Provider;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.web.Problem;

/** Turns every failure into a {@link Problem}. */
public final class Problems {
    private static final Logger LOG = System.getLogger(Problems.class.getName());

    private Problems() {}

    @Provider
    public static class OfAnything implements ExceptionMapper<Exception> {
        @Override
        public Response toResponse(Exception error) {
            if (error instanceof OutboxException refused) {
                return answer(Response.ok(), Problem.of(refused));
            }
            if (error instanceof WebApplicationException http) {
                Response original = http.getResponse();
                return answer(
                        Response.fromResponse(original),
                        new Problem(original.getStatus(), String.valueOf(http.getMessage())));
            }
            LOG.log(Level.ERROR, "A REST call failed", error);
            return answer(Response.ok(), new Problem(500, "The server's log has the cause"));
        }
    }

    /** A mapper of its own, since a server's own mapper for EJBs would be the closer match. */
    @Provider
    public static class OfAccess implements ExceptionMapper<EJBAccessException> {
        @Override
        public Response toResponse(EJBAccessException error) {
            return answer(Response.ok(), Problem.lackingRole());
        }
    }

    static Response answer(Response.ResponseBuilder response, Problem problem) {
        problem.headers().forEach(response::header);
        return response.status(problem.status())
                .type(Problem.TYPE)
                .entity(problem.json().getBytes(UTF_8))
                .build();
    }
}
