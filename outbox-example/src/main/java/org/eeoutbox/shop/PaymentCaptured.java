package org.eeoutbox.shop;
/** The event's payload. */
public record PaymentCaptured(String paymentId, String product, int quantity) {}
