package org.eeoutbox.internal.web.rest;

import static java.util.Objects.requireNonNull;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.UriInfo;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.eeoutbox.internal.web.Verdict;
import org.eeoutbox.operations.Inspection;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.TopicStatus;
import org.eeoutbox.status.Traffic;
import org.eeoutbox.status.Trouble;
import org.jspecify.annotations.Nullable;

@Path("/")
@RequestScoped
@Produces(MediaType.APPLICATION_JSON)
public class StatusResource {
    @Inject
    private Inspection inspection;

    @GET
    @Path("status")
    public Map<String, @Nullable Object> status() {
        Status status = inspection.status();
        Verdict verdict = Verdict.of(status);
        var json = new LinkedHashMap<String, @Nullable Object>();
        json.put("health", verdict.health().name().toLowerCase(Locale.ROOT));
        json.put("summary", verdict.sentence());
        put(status.total(), json);
        json.put("scheduledExact", status.scheduledExact());
        json.put(
                "troubles",
                status.troubles().stream().map(StatusResource::trouble).toList());
        json.put("topics", status.topics().stream().map(StatusResource::topic).toList());
        json.put("lanes", status.lanes().stream().map(StatusResource::lane).toList());
        return json;
    }

    @GET
    @Path("traffic")
    public Traffic traffic(@Context UriInfo address) {
        return inspection.traffic(Api.query(address).only(List.of("range")).range(), inspection.status());
    }

    @GET
    @Path("openapi.yaml")
    @Produces("application/yaml")
    public InputStream description() {
        return requireNonNull(Api.class.getResourceAsStream("openapi.yaml"));
    }

    private static Map<String, @Nullable Object> trouble(Trouble trouble) {
        var json = new LinkedHashMap<String, @Nullable Object>();
        json.put("duty", trouble.duty().name().toLowerCase(Locale.ROOT));
        json.put("reason", trouble.reason());
        json.put("since", trouble.since());
        json.put("node", trouble.node());
        return json;
    }

    private static Map<String, @Nullable Object> topic(TopicStatus topic) {
        var json = new LinkedHashMap<String, @Nullable Object>();
        json.put("topic", topic.topic());
        put(topic.counts(), json);
        json.put("paused", topic.paused());
        json.put("node", topic.node());
        json.put("stall", topic.stall());
        return json;
    }

    private static Map<String, @Nullable Object> lane(LaneStatus lane) {
        Map<String, @Nullable Object> json =
                topic(new TopicStatus(lane.topic(), lane.counts(), lane.paused(), lane.node(), lane.stall()));
        for (Endpoint.Kind kind : Endpoint.Kind.values()) {
            json.put(kind.name().toLowerCase(Locale.ROOT), lane.endpoint().as(kind));
        }
        json.put("from", lane.from());
        json.put("leftOver", lane.leftOver());
        json.put("removable", lane.removable());
        json.put("lagBytes", lane.lagBytes());
        json.put("queue", lane.queue());
        json.put("types", lane.types());
        return json;
    }

    private static void put(Counts counts, Map<String, @Nullable Object> json) {
        json.put("scheduled", counts.scheduled());
        json.put("waiting", counts.waiting());
        json.put("retrying", counts.retrying());
        json.put("held", counts.held());
        json.put("parked", counts.parked());
        json.put("oldestWaitingSeconds", counts.oldestWaitingSeconds());
        json.put("oldestUnsentSeconds", counts.oldestUnsentSeconds());
    }
}
