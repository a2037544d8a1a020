package org.eeoutbox.internal.web.rest;

import static java.util.Objects.requireNonNullElse;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.operations.Inspection;
import org.eeoutbox.operations.Operations;
import org.eeoutbox.operations.Resending;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.Resend;
import org.eeoutbox.status.Resendable;
import org.eeoutbox.status.Waiting;

@Path("topics/{topic}")
@RequestScoped
@Produces(MediaType.APPLICATION_JSON)
public class TopicsResource {
    private static final List<String> ON_A_LANE = List.of("reason", "consumer", "destination", "receiver");
    private static final List<String> ON_A_TYPE = List.of("reason", "consumer", "type");

    @Inject
    private Inspection inspection;

    @Inject
    private Operations operations;

    @Inject
    private Resending resending;

    @POST
    @Path("pause")
    public void pause(@PathParam("topic") String topic, Parameters body) {
        operations.pause(topic, body.only(ON_A_LANE).endpoint(), body.text("reason"));
    }

    @POST
    @Path("resume")
    public void resume(@PathParam("topic") String topic, Parameters body) {
        operations.resume(topic, body.only(ON_A_LANE).endpoint(), body.text("reason"));
    }

    @POST
    @Path("retry")
    public void retry(@PathParam("topic") String topic, Parameters body) {
        operations.retry(topic, body.only(ON_A_LANE).endpoint(), body.text("reason"));
    }

    @GET
    @Path("waiting")
    public Waiting waiting(@PathParam("topic") String topic, @Context UriInfo address) {
        return inspection.waiting(
                topic, Api.query(address).only(Parameters.LANE).endpoint());
    }

    @POST
    @Path("discard")
    public Map<String, Long> discard(@PathParam("topic") String topic, Parameters body) {
        body.only(Parameters.LANE, "reason", "through");
        return Map.of(
                "events",
                operations.discardWaiting(
                        topic, body.endpoint(), body.number("through", Long.MAX_VALUE), body.text("reason")));
    }

    @GET
    @Path("resendable")
    public Resendable resendable(@PathParam("topic") String topic, @Context UriInfo address) {
        return resending.count(
                topic, Api.query(address).only(List.of("from", "to")).logRange(null));
    }

    @POST
    @Path("resend")
    public Resend resend(@PathParam("topic") String topic, Parameters body) {
        body.only(List.of("reason", "from", "to", "destination"));
        return resending.start(
                topic, body.logRange(null), requireNonNullElse(body.text("destination"), ""), body.text("reason"));
    }

    @POST
    @Path("rewind")
    public void rewind(@PathParam("topic") String topic, Parameters body) {
        body.only(List.of("reason", "consumer", "from"));
        operations.rewind(topic, body.required("consumer"), body.logRange(null).from(), body.text("reason"));
    }

    @POST
    @Path("rewind-type")
    public Map<String, Long> rewindType(@PathParam("topic") String topic, Parameters body) {
        String type = body.only(ON_A_TYPE).verbatim().required("type");
        return Map.of("events", operations.rewindType(topic, body.required("consumer"), type, body.text("reason")));
    }

    @POST
    @Path("dismiss-type")
    public Map<String, Long> dismissType(@PathParam("topic") String topic, Parameters body) {
        String type = body.only(ON_A_TYPE).verbatim().required("type");
        return Map.of("events", operations.dismissType(topic, body.required("consumer"), type, body.text("reason")));
    }

    @POST
    @Path("remove")
    public Map<String, Long> remove(@PathParam("topic") String topic, Parameters body) {
        Endpoint lane = Optional.ofNullable(body.only(ON_A_LANE).endpoint())
                .orElseThrow(() -> new OutboxException("Name the consumer, destination or receiver to remove"));
        return Map.of("events", operations.remove(topic, lane, body.text("reason")));
    }
}
