package org.eeoutbox.internal.web.rest;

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
import org.eeoutbox.operations.Consumers;
import org.eeoutbox.status.FeedConsumer;
import org.eeoutbox.status.Page;

@Path("consumers")
@RequestScoped
@Produces(MediaType.APPLICATION_JSON)
public class ConsumersResource {
    @Inject
    private Consumers consumers;

    @GET
    public Page<FeedConsumer> list() {
        return new Page<>(consumers.list(), null);
    }

    @POST
    @Path("{name}/grant")
    public Map<String, String> grant(@PathParam("name") String name, Parameters body) {
        body.only(List.of("topics", "tenants", "reason"));
        return Map.of(
                "token", consumers.create(name, body.grantedTopics(), body.names("tenants"), body.text("reason")));
    }

    @POST
    @Path("{name}/revoke")
    public void revoke(@PathParam("name") String name, Parameters body) {
        consumers.revoke(name, body.only(List.of("reason")).text("reason"));
    }
}
