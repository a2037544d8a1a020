package org.eeoutbox.internal.web.rest;

import static java.util.Objects.requireNonNull;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.LongFunction;
import org.eeoutbox.OutboxException;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.config.Role;
import org.eeoutbox.internal.rules.EventIds;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.internal.web.RequestMemory;
import org.eeoutbox.operations.Correction;
import org.eeoutbox.operations.Inspection;
import org.eeoutbox.operations.Operations;
import org.eeoutbox.status.Causes;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.ParkedEvent;
import org.eeoutbox.status.ParkedFilter;
import org.eeoutbox.status.Step;

@Path("/")
@RequestScoped
@Produces(MediaType.APPLICATION_JSON)
public class ParkedResource {
    private static final List<String> REASON = List.of("reason", "consumer", "destination");

    @Inject
    private Inspection inspection;

    @Inject
    private Operations operations;

    @Inject
    private HttpServletRequest request;

    @GET
    @Path("parked")
    public Page<ParkedEvent> list(@Context UriInfo address) {
        Parameters query = Api.query(address).only(Parameters.FILTER, "after", "limit");
        return inspection.parked(query.parkedFilter(null), query.paging(Api.PAGE));
    }

    @GET
    @Path("parked.csv")
    @Produces("text/csv")
    public Response export(@Context UriInfo address) {
        ParkedFilter filter = Api.query(address).only(Parameters.FILTER).parkedFilter(null);
        return Csv.of(
                "parked",
                paging -> inspection.parked(filter, paging),
                "id,position,topic,type,key,tenant,error,attempts,parkedAt,held,oldestHeldSeconds,destination,consumer",
                it -> Arrays.asList(
                        it.id(),
                        it.position(),
                        it.topic(),
                        it.type(),
                        it.key(),
                        it.tenant(),
                        it.error(),
                        it.attempts(),
                        it.parkedAt(),
                        it.held(),
                        it.oldestHeldSeconds(),
                        it.destination(),
                        it.consumer()));
    }

    @GET
    @Path("parked/causes")
    public Causes causes(@Context UriInfo address) {
        return inspection.causes(Api.query(address).only(Parameters.FILTER).parkedFilter(null));
    }

    @POST
    @Path("parked/{id}/replay")
    public void replay(@PathParam("id") String id, Parameters body) {
        operations.replay(EventIds.require(id), body.only(REASON).endpoint(), body.text("reason"));
    }

    @POST
    @Path("parked/{id}/discard")
    public void discard(@PathParam("id") String id, Parameters body) {
        operations.discard(EventIds.require(id), body.only(REASON).endpoint(), body.text("reason"));
    }

    @POST
    @Path("parked/{id}/replace")
    @Needs(Role.EDIT)
    public void replace(@PathParam("id") String id, Parameters body) {
        body.only(REASON, "payload", "payloadBase64", "contentType", "headers");
        UUID event = EventIds.require(id);
        Correction correction = correction(body);
        RequestMemory.of(request).add(inspection.event(event, body.endpoint()).size());
        operations.replace(event, body.endpoint(), correction, body.text("reason"));
    }

    @POST
    @Path("parked/replay")
    public Map<String, Long> replayMatching(Parameters body) {
        ParkedFilter filter = matching(body);
        return allSteps(after -> operations.replayMatching(filter, after, body.text("reason")));
    }

    @POST
    @Path("parked/discard")
    public Map<String, Long> discardMatching(Parameters body) {
        ParkedFilter filter = matching(body);
        return allSteps(after -> operations.discardMatching(filter, after, body.text("reason")));
    }

    /** Whatever could make an action wider than was meant is refused. */
    private ParkedFilter matching(Parameters body) {
        body.only(Parameters.FILTER, "all", "reason");
        ParkedFilter filter = body.parkedFilter(null);
        if (filter.equals(ParkedFilter.ALL) && !Boolean.parseBoolean(body.text("all"))) {
            throw new OutboxException("Give a filter, or \"all\": true for every parked event");
        }
        return filter.until(inspection.time());
    }

    private static Map<String, Long> allSteps(LongFunction<Step> steps) {
        return Map.of("events", Step.all(steps));
    }

    private static Correction correction(Parameters body) {
        String text = body.exact("payload");
        String base64 = body.exact("payloadBase64");
        String type = body.text("contentType");
        String headers = body.exact("headers");
        if (type == null && base64 == null && (text != null || headers != null)) {
            return new Correction(text, null, headers);
        }
        if (type == null || (text == null) == (base64 == null)) {
            throw new OutboxException("Give payload, or payloadBase64 with contentType, or headers");
        }
        try {
            return new Correction(
                    null,
                    text == null
                            ? Payload.of(
                                    Base64.getDecoder()
                                            .decode(requireNonNull(base64).replaceAll("\\s", "")),
                                    type)
                            : Payload.of(text, type),
                    headers);
        } catch (IllegalArgumentException e) {
            throw new OutboxException("payloadBase64 is not Base64", e);
        }
    }
}
