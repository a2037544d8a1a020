package org.eeoutbox.transport;
/** What the broker made of a send. */
public sealed interface SendResult {

    /** It has stored every message. */
    record Accepted() implements SendResult {}

    /** It already has one or more of the messages, and has stored none of the others. */
    record Duplicate() implements SendResult {}

    /** It failed, perhaps because of one of the messages. It may have stored them all. */
    record Failed(Throwable error) implements SendResult {}

    /**
     * No message is to blame. It may have stored them all.
     *
     * @param trySmaller whether fewer messages might have passed
     */
    record Unavailable(Throwable error, boolean trySmaller) implements SendResult {}
}
