package org.eeoutbox.internal.web.rest;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.ToIntBiFunction;
import org.eeoutbox.internal.rules.EventIds;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.operations.Inspection;
import org.eeoutbox.operations.Scheduling;
import org.eeoutbox.status.EventSummary;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.ScheduledFilter;
import org.jspecify.annotations.Nullable;

@Path("/")
@RequestScoped
@Produces(MediaType.APPLICATION_JSON)
public class ScheduledResource {
    @Inject
    private Scheduling scheduling;

    @Inject
    private Inspection inspection;

    @GET
    @Path("scheduled")
    public Page<EventSummary> list(@Context UriInfo address) {
        Parameters query = Api.query(address).only(Parameters.SCHEDULED_FILTER, "after", "limit");
        return scheduling.list(query.scheduledFilter(), query.paging(Api.PAGE));
    }

    @GET
    @Path("scheduled.csv")
    @Produces("text/csv")
    public Response export(@Context UriInfo address) {
        ScheduledFilter filter =
                Api.query(address).only(Parameters.SCHEDULED_FILTER).scheduledFilter();
        return Csv.ofEvents("scheduled", paging -> scheduling.list(filter, paging));
    }

    @POST
    @Path("scheduled/{id}/cancel")
    public void cancel(@PathParam("id") String id, Parameters body) {
        act(EventIds.require(id), body, scheduling::cancel);
    }

    @POST
    @Path("scheduled/{id}/send")
    public void send(@PathParam("id") String id, Parameters body) {
        act(EventIds.require(id), body, scheduling::sendNow);
    }

    private void act(UUID id, Parameters body, ToIntBiFunction<List<UUID>, @Nullable String> action) {
        if (action.applyAsInt(List.of(id), body.only(List.of("reason")).text("reason")) == 0) {
            String state = inspection.event(id).event().state().name().toLowerCase(Locale.ROOT);
            throw new Refusal(
                    Refusal.Kind.WRONG_STATE, "The event " + id + " was not scheduled; it is " + state + " now");
        }
    }
}
