package org.eeoutbox.internal.web.rest;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.util.Arrays;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.operations.Inspection;
import org.eeoutbox.status.AuditEntry;
import org.eeoutbox.status.Page;

@Path("/")
@RequestScoped
public class AuditResource {

    @Inject
    private Inspection inspection;

    @GET
    @Path("audit")
    @Produces(MediaType.APPLICATION_JSON)
    public Page<AuditEntry> list(@Context UriInfo address) {
        Parameters query = Api.query(address).only(Parameters.AUDIT_FILTER, "after", "limit");
        return inspection.audit(query.auditFilter(), query.paging(Api.PAGE));
    }

    @GET
    @Path("audit.csv")
    @Produces("text/csv")
    public Response export(@Context UriInfo address) {
        AuditEntry.Filter filter =
                Api.query(address).only(Parameters.AUDIT_FILTER).auditFilter();
        return Csv.of(
                "audit",
                paging -> inspection.audit(filter, paging),
                "at,operator,action,topic,eventId,events,detail,reason,tenant",
                it -> Arrays.asList(
                        it.at(),
                        it.operator(),
                        it.action(),
                        it.topic(),
                        it.eventId(),
                        it.events(),
                        it.detail(),
                        it.reason(),
                        it.tenant()));
    }
}
