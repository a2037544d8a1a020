package org.eeoutbox.internal.trace;

import static java.util.Objects.requireNonNull;

import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.context.propagation.TextMapGetter;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.eclipse.microprofile.config.ConfigProvider;
import org.eeoutbox.Envelope;
import org.eeoutbox.internal.wire.Wire;
import org.jspecify.annotations.Nullable;

/** Spans by OpenTelemetry's conventions for messaging. The only class that needs that API, and so loaded only where it is. */
public final class OpenTelemetrySpans implements Spans {
    private static final String OUTBOX = "ee_outbox";

    private final Supplier<OpenTelemetry> telemetry;

    public OpenTelemetrySpans(Supplier<OpenTelemetry> telemetry) {
        this.telemetry = telemetry;
    }

    /** With the application's own bean, or else that of MicroProfile Telemetry, or else the JVM's instance. */
    public static Spans of(BeanManager beans) {
        ClassLoader application = Thread.currentThread().getContextClassLoader();
        Optional<Bean<?>> bean = beans.getBeans(OpenTelemetry.class).stream()
                .filter(one -> !isTurnedOff(one))
                .max(Comparator.comparing(
                        one -> application.equals(one.getBeanClass().getClassLoader())));
        if (bean.isPresent()) {
            var own = (OpenTelemetry)
                    beans.getReference(bean.get(), OpenTelemetry.class, beans.createCreationalContext(bean.get()));
            return new OpenTelemetrySpans(() -> own);
        }
        try {
            // Before 1.57 there is only get(), after which the application could no longer set its own.
            GlobalOpenTelemetry.class.getMethod("getOrNoop");
            return new OpenTelemetrySpans(GlobalOpenTelemetry::getOrNoop);
        } catch (NoSuchMethodException e) {
            return new OpenTelemetrySpans(OpenTelemetry::noop);
        }
    }

    /** Payara then has an SDK that exports nothing. Its spans would be gaps in a trace that other services record. */
    private static boolean isTurnedOff(Bean<?> bean) {
        return bean.getBeanClass().getName().startsWith("fish.payara.")
                && ConfigProvider.getConfig()
                        .getOptionalValue("otel.sdk.disabled", Boolean.class)
                        .orElse(true);
    }

    @Override
    public Publishing publish(String topic, Supplier<@Nullable Trace> otherwise) {
        Context parent = Span.current().getSpanContext().isValid() ? Context.current() : within(otherwise.get());
        Span span = builder("publish", "create", OUTBOX, topic)
                .setSpanKind(SpanKind.PRODUCER)
                .setParent(parent)
                .startSpan();
        var headers = new HashMap<String, String>();
        W3CTraceContextPropagator.getInstance()
                .inject(parent.with(span), headers, (carrier, name, value) -> headers.put(name, value));
        return new Publishing(Trace.of(headers.get(Wire.TRACEPARENT), headers.get(Wire.TRACESTATE)), ending(span));
    }

    @Override
    public Open send(String system, String destination, Envelope event) {
        return ending(start(builder("send", "send", system, destination).setSpanKind(SpanKind.CLIENT), event));
    }

    @Override
    @SuppressWarnings("MustBeClosedChecker") // It is closed as the span ends.
    public Open handle(String consumer, String topic, Envelope event) {
        Span span = start(
                builder("handle", "process", OUTBOX, topic)
                        .setSpanKind(SpanKind.CONSUMER)
                        .setAttribute("messaging.consumer.group.name", consumer),
                event);
        Scope current = span.makeCurrent();
        return (id, error) -> {
            current.close();
            ending(span).end(id, error);
        };
    }

    private SpanBuilder builder(String operation, String type, String system, String destination) {
        return telemetry
                .get()
                .getTracer("org.eeoutbox")
                .spanBuilder(operation + " " + destination)
                .setAttribute("messaging.system", system)
                .setAttribute("messaging.operation.name", operation)
                .setAttribute("messaging.operation.type", type)
                .setAttribute("messaging.destination.name", destination);
    }

    /** The conventions ask for a link to where the event was made, and allow that as the parent too. */
    private static Span start(SpanBuilder span, Envelope event) {
        Context published = within(Trace.of(event));
        if (event.correlationId() != null) {
            span.setAttribute("messaging.message.conversation_id", event.correlationId());
        }
        return span.setParent(published)
                .addLink(Span.fromContext(published).getSpanContext())
                .startSpan();
    }

    private static Open ending(Span span) {
        return (id, error) -> {
            if (id != null && span.isRecording()) {
                span.setAttribute("messaging.message.id", id.toString());
            }
            if (error != null) {
                span.setStatus(StatusCode.ERROR)
                        .setAttribute("error.type", error.getClass().getName());
            }
            span.end();
        };
    }

    private static Context within(@Nullable Trace trace) {
        return trace == null
                ? Context.root()
                : W3CTraceContextPropagator.getInstance().extract(Context.root(), trace, new Getter());
    }

    private static final class Getter implements TextMapGetter<Trace> {
        @Override
        @SuppressWarnings("deprecation") // Servers have versions in which it is abstract.
        public Iterable<String> keys(Trace trace) {
            return List.of(Wire.TRACEPARENT, Wire.TRACESTATE);
        }

        @Override
        public @Nullable String get(@Nullable Trace trace, String name) {
            return name.equals(Wire.TRACEPARENT)
                    ? requireNonNull(trace).parent()
                    : requireNonNull(trace).state();
        }
    }
}
