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
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import java.util.Map;
import org.eeoutbox.internal.config.Role;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.operations.Erasure;
import org.eeoutbox.operations.Inspection;
import org.eeoutbox.operations.Resending;
import org.eeoutbox.status.Erasable;
import org.eeoutbox.status.ErasureTarget;
import org.eeoutbox.status.History;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.Resend;

@Path("/")
@RequestScoped
@Produces(MediaType.APPLICATION_JSON)
public class HistoryResource {
    private static final List<String> TARGET = List.of("id", "key", "tenant", "topic");

    @Inject
    private Inspection inspection;

    @Inject
    private Resending resending;

    @Inject
    private Erasure erasure;

    @GET
    @Path("history")
    public History history() {
        return inspection.history();
    }

    @GET
    @Path("resends")
    public Page<Resend> resends(@Context UriInfo address) {
        return resending.list(Api.query(address).only(List.of("after", "limit")).paging(Api.PAGE));
    }

    @GET
    @Path("resends/{number}")
    public Resend resend(@PathParam("number") long number) {
        return resending.get(number);
    }

    @POST
    @Path("resends/{number}/cancel")
    public void cancel(@PathParam("number") long number, Parameters body) {
        resending.cancel(number, body.only(List.of("reason")).text("reason"));
    }

    /** A call with its subject in the body, since a key must not reach an access log. */
    @POST
    @Path("erasure/count")
    @Needs(Role.ERASE)
    public Erasable count(Parameters body) {
        return erasure.count(target(body));
    }

    @POST
    @Path("erasure")
    @Needs(Role.ERASE)
    public Map<String, Long> erase(Parameters body) {
        return Map.of("events", erasure.erase(target(body), body.text("reason")));
    }

    private static ErasureTarget target(Parameters body) {
        body.only(TARGET, "reason");
        List<String> keys = body.all("key");
        return new ErasureTarget(body.ids(), keys.isEmpty() ? null : keys, body.text("tenant"), body.text("topic"));
    }
}
