package org.eeoutbox;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a public method of a CDI bean or an EJB a handler, which applies each event of a topic once.
 *
 * <pre>{@code
 * @OnEvent(consumer = "stock", topic = "payments", type = "PaymentCaptured")
 * public void reserve(PaymentCaptured payment, Envelope event) { … }
 * }</pre>
 *
 * <p>Its parameters are the payload, the {@link Envelope}, or both. The payload is a {@code String}, a {@code byte[]}, or
 * any type that JSON-B can read. Each call has a transaction of its own, which also holds the {@link Inbox}'s mark.
 * Events of one key come one at a time and in order, and other keys come on other threads.
 *
 * <p>If it throws, the event is tried again and in the end parked, and later events of its key wait. See also
 * {@link Unprocessable} and {@link Unavailable}.
 */
@Documented
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface OnEvent {
    /** A name that stays the same across releases, since each name applies an event once. */
    String consumer();

    String topic();

    /** Without one, the method takes every type of the topic. */
    String type() default "";
}
