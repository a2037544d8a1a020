package org.eeoutbox.transports;

import static io.grpc.Status.DEADLINE_EXCEEDED;
import static io.grpc.Status.FAILED_PRECONDITION;
import static io.grpc.Status.INVALID_ARGUMENT;
import static io.grpc.Status.NOT_FOUND;
import static io.grpc.Status.PERMISSION_DENIED;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Empty;
import com.google.pubsub.v1.AcknowledgeRequest;
import com.google.pubsub.v1.GetSubscriptionRequest;
import com.google.pubsub.v1.GetTopicRequest;
import com.google.pubsub.v1.ListTopicSubscriptionsRequest;
import com.google.pubsub.v1.ListTopicSubscriptionsResponse;
import com.google.pubsub.v1.ModifyAckDeadlineRequest;
import com.google.pubsub.v1.PublishRequest;
import com.google.pubsub.v1.PublishResponse;
import com.google.pubsub.v1.PublisherGrpc;
import com.google.pubsub.v1.PubsubMessage;
import com.google.pubsub.v1.PullRequest;
import com.google.pubsub.v1.PullResponse;
import com.google.pubsub.v1.ReceivedMessage;
import com.google.pubsub.v1.SubscriberGrpc;
import com.google.pubsub.v1.Subscription;
import com.google.pubsub.v1.Topic;
import io.grpc.Context;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** Stands in for Pub/Sub, with the limits, permissions and answers that Google documents. It is not Google's code. */
final class PubSubService implements PublisherGrpc.AsyncService, SubscriberGrpc.AsyncService {
    private static final int MAX_ACK_REQUEST = 512 << 10;

    final Set<String> topics = ConcurrentHashMap.newKeySet();
    final Map<String, PubSubBacklog> subscriptions = new ConcurrentSkipListMap<>();

    /** Each is a permission, a space and a resource. */
    final Set<String> denied = ConcurrentHashMap.newKeySet();

    /** What a valid publish request is answered with. It is stored only for OK. */
    volatile Function<PublishRequest, Status> onPublish = request -> Status.OK;

    final AtomicLong emptyPulls = new AtomicLong();
    private final AtomicLong ids = new AtomicLong();

    @Override
    public void publish(PublishRequest request, StreamObserver<PublishResponse> caller) {
        answer(caller, () -> {
            requireTopic(request.getTopic(), "publish");
            check(request);
            Status status = onPublish.apply(request);
            require(status.isOk(), status, "as the test wants");
            return store(request);
        });
    }

    private static void check(PublishRequest request) {
        List<PubsubMessage> messages = request.getMessagesList();
        require(request.getSerializedSize() <= 10_000_000, INVALID_ARGUMENT, "the request is too large");
        require(!messages.isEmpty() && messages.size() <= 1000, INVALID_ARGUMENT, "the number of messages");
        for (PubsubMessage message : messages) {
            String key = message.getOrderingKey();
            require(key.equals(messages.get(0).getOrderingKey()), FAILED_PRECONDITION, "several ordering keys");
            require(bytes(key) <= 1024, INVALID_ARGUMENT, "the ordering key is too long");
            require(!message.getData().isEmpty() || message.getAttributesCount() > 0, INVALID_ARGUMENT, "it is empty");
            require(message.getAttributesCount() <= 100, INVALID_ARGUMENT, "too many attributes");
            message.getAttributesMap().forEach((name, value) -> {
                require(bytes(name) <= 256 && bytes(value) <= 1024, INVALID_ARGUMENT, name + " is too long");
                require(!name.toLowerCase(Locale.ROOT).startsWith("goog"), INVALID_ARGUMENT, name + " is reserved");
            });
            // The contract's refusal, with the code that a topic's schema gives.
            require(!message.containsAttributes("refuse"), INVALID_ARGUMENT, "it does not fit the schema");
        }
    }

    /** Without a subscription the messages are accepted all the same, and are gone. */
    synchronized PublishResponse store(PublishRequest request) {
        var response = PublishResponse.newBuilder();
        List<PubSubBacklog> attached = attachedTo(request.getTopic());
        for (PubsubMessage message : request.getMessagesList()) {
            String id = Long.toString(ids.incrementAndGet());
            attached.forEach(
                    backlog -> backlog.add(message.toBuilder().setMessageId(id).build()));
            response.addMessageIds(id);
        }
        return response.build();
    }

    @Override
    public void getTopic(GetTopicRequest request, StreamObserver<Topic> caller) {
        answer(caller, () -> {
            requireTopic(request.getTopic(), "get");
            return Topic.newBuilder().setName(request.getTopic()).build();
        });
    }

    /** A page may be shorter than was asked for, and here has one name. */
    @Override
    public void listTopicSubscriptions(
            ListTopicSubscriptionsRequest request, StreamObserver<ListTopicSubscriptionsResponse> caller) {
        answer(caller, () -> {
            requireTopic(request.getTopic(), "get");
            var page = ListTopicSubscriptionsResponse.newBuilder();
            attachedTo(request.getTopic()).stream()
                    .map(backlog -> backlog.settings.getName())
                    .filter(name -> name.compareTo(request.getPageToken()) > 0)
                    .findFirst()
                    .ifPresent(name -> page.addSubscriptions(name).setNextPageToken(name));
            return page.build();
        });
    }

    @Override
    public void getSubscription(GetSubscriptionRequest request, StreamObserver<Subscription> caller) {
        answer(caller, () -> backlog(request.getSubscription(), "get").settings);
    }

    /** With nothing to give, it ends by turns with an empty answer and with an error, as Pub/Sub can. */
    @Override
    public void pull(PullRequest request, StreamObserver<PullResponse> caller) {
        answer(caller, () -> {
            PubSubBacklog backlog = backlog(request.getSubscription(), "consume");
            require(request.getMaxMessages() > 0, INVALID_ARGUMENT, "max_messages");
            require(!backlog.settings.getDetached(), FAILED_PRECONDITION, "it is detached");
            List<ReceivedMessage> batch = List.of();
            for (int tries = 0;
                    tries < 10 && batch.isEmpty() && !Context.current().isCancelled();
                    tries++) {
                batch = backlog.pull(Math.min(1000, request.getMaxMessages()));
            }
            require(!batch.isEmpty() || emptyPulls.incrementAndGet() % 2 == 0, DEADLINE_EXCEEDED, "no messages");
            return PullResponse.newBuilder().addAllReceivedMessages(batch).build();
        });
    }

    @Override
    public void acknowledge(AcknowledgeRequest request, StreamObserver<Empty> caller) {
        answer(caller, () -> {
            require(
                    request.getAckIdsCount() > 0 && request.getSerializedSize() <= MAX_ACK_REQUEST,
                    INVALID_ARGUMENT,
                    "ack_ids");
            backlog(request.getSubscription(), "consume").acknowledge(request.getAckIdsList());
            return Empty.getDefaultInstance();
        });
    }

    @Override
    public void modifyAckDeadline(ModifyAckDeadlineRequest request, StreamObserver<Empty> caller) {
        answer(caller, () -> {
            int seconds = request.getAckDeadlineSeconds();
            require(
                    request.getAckIdsCount() > 0 && request.getSerializedSize() <= MAX_ACK_REQUEST,
                    INVALID_ARGUMENT,
                    "ack_ids");
            require(seconds >= 0 && seconds <= 600, INVALID_ARGUMENT, "ack_deadline_seconds");
            backlog(request.getSubscription(), "consume").setDeadline(request.getAckIdsList(), seconds);
            return Empty.getDefaultInstance();
        });
    }

    private List<PubSubBacklog> attachedTo(String topic) {
        return subscriptions.values().stream()
                .filter(backlog -> backlog.settings.getTopic().equals(topic))
                .toList();
    }

    private void requireTopic(String name, String permission) {
        require(name.matches("projects/[^/]+/topics/(?!goog)[A-Za-z][\\w.~+%-]{2,254}"), INVALID_ARGUMENT, "the name");
        require(!denied.contains("topics." + permission + " " + name), PERMISSION_DENIED, "not authorized");
        require(topics.contains(name), NOT_FOUND, "no such resource");
    }

    private PubSubBacklog backlog(String name, String permission) {
        require(!denied.contains("subscriptions." + permission + " " + name), PERMISSION_DENIED, "not authorized");
        require(subscriptions.containsKey(name), NOT_FOUND, "no such resource");
        return subscriptions.get(name);
    }

    private static int bytes(String text) {
        return text.getBytes(UTF_8).length;
    }

    private static void require(boolean condition, Status otherwise, String reason) {
        if (!condition) {
            throw otherwise.withDescription(reason).asRuntimeException();
        }
    }

    private static <T> void answer(StreamObserver<T> caller, Callable<T> call) {
        try {
            caller.onNext(call.call());
            caller.onCompleted();
        } catch (Exception e) {
            caller.onError(e);
        }
    }
}
