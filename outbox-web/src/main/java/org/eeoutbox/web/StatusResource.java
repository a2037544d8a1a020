package org.eeoutbox.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.json.Json;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eeoutbox.operations.Operations;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.TopicStatus;

@Path("status")
@RequestScoped
public class StatusResource {
    @Inject
    private Operations operations;

    @GET
    @Produces(MediaType.APPLICATION_JSON)
    public JsonObject status() {
        Status status = operations.status();
        var topics = Json.createArrayBuilder();
        for (TopicStatus topic : status.topics()) {
            JsonObjectBuilder json =
                    counts(topic.counts()).add("topic", topic.topic()).add("paused", topic.paused());
            if (topic.stall() != null) {
                json.add("stallReason", topic.stall().reason())
                        .add("stalledSince", topic.stall().since().toString());
            }
            topics.add(json);
        }
        return counts(status.total()).add("topics", topics).build();
    }

    private static JsonObjectBuilder counts(Counts counts) {
        return Json.createObjectBuilder()
                .add("scheduled", counts.scheduled())
                .add("waiting", counts.waiting())
                .add("retrying", counts.retrying())
                .add("held", counts.held())
                .add("parked", counts.parked())
                .add("oldestUnsentSeconds", counts.oldestUnsentSeconds());
    }
}
