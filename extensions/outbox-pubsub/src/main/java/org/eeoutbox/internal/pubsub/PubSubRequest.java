package org.eeoutbox.internal.pubsub;

import com.google.protobuf.CodedOutputStream;
import com.google.pubsub.v1.PublishRequest;
import com.google.pubsub.v1.PubsubMessage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;

/** Messages of one ordering key that fit into one publish request, and their places in the send. */
final class PubSubRequest {
    static final int MAX_BYTES = 10_000_000;
    private static final int MAX_MESSAGES = 1000;

    private final List<Integer> indexes = new ArrayList<>();
    private final PublishRequest.Builder request;
    private long bytes;

    private PubSubRequest(String topic) {
        request = PublishRequest.newBuilder().setTopic(topic);
        bytes = CodedOutputStream.computeStringSize(PublishRequest.TOPIC_FIELD_NUMBER, topic);
    }

    /** Returns each key's requests, in order. A message that is too large for any has one to itself. */
    static Collection<List<PubSubRequest>> byKey(String topic, List<PubsubMessage> messages) {
        var keys = new LinkedHashMap<String, List<PubSubRequest>>();
        for (int index = 0; index < messages.size(); index++) {
            PubsubMessage message = messages.get(index);
            int size = CodedOutputStream.computeMessageSize(PublishRequest.MESSAGES_FIELD_NUMBER, message);
            List<PubSubRequest> requests = keys.computeIfAbsent(message.getOrderingKey(), key -> new ArrayList<>());
            if (requests.isEmpty() || !requests.get(requests.size() - 1).hasRoomFor(size)) {
                requests.add(new PubSubRequest(topic));
            }
            PubSubRequest last = requests.get(requests.size() - 1);
            last.request.addMessages(message);
            last.indexes.add(index);
            last.bytes += size;
        }
        return keys.values();
    }

    private boolean hasRoomFor(int size) {
        return indexes.size() < MAX_MESSAGES && bytes + size <= MAX_BYTES;
    }

    boolean isTooLarge() {
        return bytes > MAX_BYTES;
    }

    List<Integer> indexes() {
        return indexes;
    }

    PublishRequest build() {
        return request.build();
    }
}
