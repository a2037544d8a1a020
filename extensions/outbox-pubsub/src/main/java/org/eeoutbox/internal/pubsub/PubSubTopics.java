package org.eeoutbox.internal.pubsub;

import com.google.api.gax.rpc.NotFoundException;
import com.google.api.gax.rpc.PermissionDeniedException;
import com.google.pubsub.v1.Subscription;
import org.eeoutbox.OutboxException;
import org.eeoutbox.spi.DestinationReport;

/** What Pub/Sub tells of a topic. It accepts every message, and keeps one only for the subscriptions that want it. */
final class PubSubTopics {
    private PubSubTopics() {}

    static DestinationReport inspect(PubSubClient client, String topic, boolean ordered) {
        try {
            return search(client, topic, ordered);
        } catch (NotFoundException e) {
            throw new OutboxException("Pub/Sub has no topic " + client.url.topic(topic), e);
        } catch (PermissionDeniedException e) {
            throw new OutboxException(
                    "The relay may not list the subscriptions of the Pub/Sub topic " + topic
                            + ", so it cannot tell whether a message would be kept. Check the name, and grant it roles/pubsub.viewer on"
                            + " the topic or, to send without knowing, give the route may-drop=true",
                    e);
        }
    }

    // It ends at the first subscription that will do, since each question counts against the project's quota.
    private static DestinationReport search(PubSubClient client, String topic, boolean ordered) {
        boolean anyAttached = false;
        boolean anyUnfiltered = false;
        boolean anyOrdered = !ordered;
        for (String name :
                client.topics.listTopicSubscriptions(client.url.topic(topic)).iterateAll()) {
            Subscription subscription = describe(client, name);
            if (!subscription.getDetached()) {
                anyAttached = true;
                anyUnfiltered |= subscription.getFilter().isEmpty();
                anyOrdered |= subscription.getEnableMessageOrdering();
            }
            if (anyUnfiltered && anyOrdered) {
                return DestinationReport.NOTHING_KNOWN;
            }
        }
        if (!anyUnfiltered) {
            return DestinationReport.flawed(
                    "the Pub/Sub topic " + topic + " has no subscription" + (anyAttached ? " without a filter" : ""));
        }
        throw new OutboxException("No subscription of the Pub/Sub topic " + topic + " has message ordering. Create one"
                + " that has or, if the order does not matter, give the route group-by=none");
    }

    private static Subscription describe(PubSubClient client, String name) {
        try {
            return client.subscriptions.getSubscription(name);
        } catch (NotFoundException deletedSinceTheList) {
            return Subscription.newBuilder().setDetached(true).build();
        } catch (PermissionDeniedException e) {
            // It is often in another team's project, and then it is enough that it exists.
            return Subscription.newBuilder().setEnableMessageOrdering(true).build();
        }
    }
}
