package org.eeoutbox.internal.web.rest;

import static java.util.Objects.requireNonNullElse;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.rules.EventIds;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.internal.web.RequestMemory;
import org.eeoutbox.operations.Inspection;
import org.eeoutbox.status.Content;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.EventDetail;
import org.eeoutbox.status.EventSummary;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.Paging;
import org.jspecify.annotations.Nullable;

@Path("/")
@RequestScoped
@Produces(MediaType.APPLICATION_JSON)
public class EventsResource {
    private static final List<String> SEARCH = List.of("q", "topic");

    @Inject
    private Inspection inspection;

    @Inject
    private HttpServletRequest request;

    public record ContentJson(
            @Nullable String contentType,
            @Nullable String payload,
            @Nullable String payloadBase64,
            @Nullable String headers) {}

    @GET
    @Path("search")
    public Page<EventSummary> search(@Context UriInfo address) {
        Parameters query = Api.query(address).only(SEARCH, "after", "limit");
        return search(query, query.paging(Api.PAGE));
    }

    @GET
    @Path("search.csv")
    @Produces("text/csv")
    public Response export(@Context UriInfo address) {
        Parameters query = Api.query(address).only(SEARCH);
        return Csv.ofEvents("events", paging -> search(query, paging));
    }

    private Page<EventSummary> search(Parameters query, Paging paging) {
        return inspection.search(requireNonNullElse(query.exact("q"), ""), query.text("topic"), paging);
    }

    @GET
    @Path("events/{id}")
    public EventDetail event(@PathParam("id") String id, @Context UriInfo address) {
        return inspection.event(EventIds.require(id), lane(address));
    }

    @GET
    @Path("events/{id}/content")
    public ContentJson content(@PathParam("id") String id, @Context UriInfo address) {
        Content content = load(EventIds.require(id), address);
        Payload payload = content.payload();
        if (payload == null) {
            return new ContentJson(null, null, null, content.headers());
        }
        return payload.isText()
                ? new ContentJson(payload.contentType(), payload.text(), null, content.headers())
                : new ContentJson(
                        payload.contentType(),
                        null,
                        Base64.getEncoder().encodeToString(payload.bytes()),
                        content.headers());
    }

    /** Never under its own type, which a browser might run. */
    @GET
    @Path("events/{id}/payload")
    @Produces(MediaType.APPLICATION_OCTET_STREAM)
    public Response payload(@PathParam("id") String id, @Context UriInfo address) {
        UUID event = EventIds.require(id);
        Payload payload = load(event, address).payload();
        return Response.ok(payload == null ? new byte[0] : payload.bytes())
                .header("Content-Disposition", "attachment; filename=" + event)
                .build();
    }

    private Content load(UUID id, UriInfo address) {
        return inspection.content(id, lane(address), RequestMemory.of(request)::add);
    }

    private static @Nullable Endpoint lane(UriInfo address) {
        return Api.query(address).only(Parameters.LANE).endpoint();
    }
}
