package org.eeoutbox.internal.web.rest;

import static java.util.Objects.requireNonNullElse;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Map;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.operations.Inspection;
import org.eeoutbox.operations.Operations;
import org.eeoutbox.operations.Resending;
import org.eeoutbox.status.Resend;
import org.eeoutbox.status.Waiting;

@Path("topics/{topic}")
@RequestScoped
@Produces(MediaType.APPLICATION_JSON)
public class TopicsResource {
    private static final List<String> REASON = List.of("reason");

    @Inject
    private Inspection inspection;

    @Inject
    private Operations operations;

    @Inject
    private Resending resending;

    @POST
    @Path("pause")
    public void pause(@PathParam("topic") String topic, Parameters body) {
        operations.pause(topic, body.only(REASON).text("reason"));
    }

    @POST
    @Path("resume")
    public void resume(@PathParam("topic") String topic, Parameters body) {
        operations.resume(topic, body.only(REASON).text("reason"));
    }

    @POST
    @Path("retry")
    public void retry(@PathParam("topic") String topic, Parameters body) {
        operations.retry(topic, body.only(REASON).text("reason"));
    }

    @GET
    @Path("waiting")
    public Waiting waiting(@PathParam("topic") String topic) {
        return inspection.waiting(topic);
    }

    @POST
    @Path("discard")
    public Map<String, Long> discard(@PathParam("topic") String topic, Parameters body) {
        body.only(REASON, "through");
        return Map.of(
                "events",
                operations.discardWaiting(topic, body.number("through", Long.MAX_VALUE), body.text("reason")));
    }

    @POST
    @Path("resend")
    public Resend resend(@PathParam("topic") String topic, Parameters body) {
        body.only(REASON, "from", "to", "destination");
        return resending.start(
                topic, body.logRange(null), requireNonNullElse(body.text("destination"), ""), body.text("reason"));
    }
}
