package org.eeoutbox.internal.pubsub;

import com.google.api.gax.core.CredentialsProvider;
import com.google.api.gax.grpc.GrpcTransportChannel;
import com.google.api.gax.rpc.FixedTransportChannelProvider;
import com.google.api.gax.rpc.NotFoundException;
import com.google.api.gax.rpc.PermissionDeniedException;
import com.google.api.gax.rpc.StubSettings;
import com.google.api.gax.rpc.UnaryCallSettings;
import com.google.api.gax.tracing.BaseApiTracerFactory;
import com.google.cloud.pubsub.v1.SubscriptionAdminClient;
import com.google.cloud.pubsub.v1.TopicAdminClient;
import com.google.cloud.pubsub.v1.stub.PublisherStubSettings;
import com.google.cloud.pubsub.v1.stub.SubscriberStubSettings;
import io.grpc.ConnectivityState;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.TlsChannelCredentials;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * Google's plain calls, on a channel of their own that can be cut. The client's {@code Publisher} and {@code Subscriber}
 * are not used: they buffer and retry out of the relay's sight, past its deadlines and its lease.
 */
final class PubSubClient {
    /** An answer can have 10 MB, and gRPC's own limit is 4 MiB. */
    private static final int MAX_ANSWER = 32 << 20;

    /** Messages that are on their way when a pull ends stay away until their deadline, so it seldom does. */
    private static final Duration PULL_TIMEOUT = Duration.ofMinutes(1);

    final PubSubUrl url;
    final TopicAdminClient topics;
    final SubscriptionAdminClient subscriptions;
    private final ManagedChannel channel;

    PubSubClient(PubSubUrl url, CredentialsProvider login, Duration timeout) throws IOException {
        this.url = url;
        channel = Grpc.newChannelBuilderForAddress(
                        url.host(),
                        url.port(),
                        url.isEmulator() ? InsecureChannelCredentials.create() : TlsChannelCredentials.create())
                .maxInboundMessageSize(MAX_ANSWER)
                .disableServiceConfigLookUp()
                .build();
        try {
            PublisherStubSettings.Builder publisher = PublisherStubSettings.newBuilder();
            configure(publisher, publisher.unaryMethodSettingsBuilders(), login, timeout);
            // With this, a publish is one request, whatever the client's defaults for batches are.
            publisher
                    .publishSettings()
                    .setBatchingSettings(publisher.publishSettings().getBatchingSettings().toBuilder()
                            .setIsEnabled(false)
                            .build());
            topics = TopicAdminClient.create(publisher.build().createStub());

            SubscriberStubSettings.Builder subscriber = SubscriberStubSettings.newBuilder();
            configure(subscriber, subscriber.unaryMethodSettingsBuilders(), login, timeout);
            subscriber.pullSettings().setSimpleTimeoutNoRetriesDuration(PULL_TIMEOUT);
            subscriptions = SubscriptionAdminClient.create(subscriber.build().createStub());
        } catch (IOException | RuntimeException e) {
            channel.shutdownNow();
            throw e;
        }
    }

    private void configure(
            StubSettings.Builder<?, ?> stub,
            List<UnaryCallSettings.Builder<?, ?>> calls,
            CredentialsProvider login,
            Duration timeout) {
        stub.setEndpoint(url.host() + ":" + url.port());
        stub.setTransportChannelProvider(FixedTransportChannelProvider.create(GrpcTransportChannel.create(channel)));
        stub.setCredentialsProvider(login);
        // The relay makes the spans, and there are no streams to watch.
        stub.setTracerFactory(BaseApiTracerFactory.getInstance());
        stub.setStreamWatchdogProvider(null);
        calls.forEach(call -> call.setSimpleTimeoutNoRetriesDuration(timeout));
    }

    /** Throws unless Pub/Sub answers and takes the login. A channel alone connects to nothing, and there is no ping. */
    void reach() {
        try {
            topics.getTopic(url.topic("ee-outbox-ping"));
        } catch (NotFoundException | PermissionDeniedException anAnswer) {
            return;
        }
    }

    // A channel that has failed would wait up to two minutes before it tried again.
    boolean isOpen() {
        return !channel.isShutdown() && channel.getState(false) != ConnectivityState.TRANSIENT_FAILURE;
    }

    /** Fails the calls that are under way. */
    void close() {
        channel.shutdownNow();
        topics.shutdownNow();
        subscriptions.shutdownNow();
    }
}
