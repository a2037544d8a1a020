package org.eeoutbox.internal.wire;

import jakarta.jms.Message;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;

/**
 * ActiveMQ Classic writes a text property in Java's modified UTF-8 and reads it as plain UTF-8, which spoils each character
 * beyond U+FFFF, such as an emoji in a key. The message still has the bytes.
 */
public final class ClassicText {
    private ClassicText() {}

    /** Returns the property as it was sent, given what the JMS API has made of it. */
    public static String mend(Message message, String name, String read) {
        if (read.indexOf('\uFFFD') < 0 || !message.getClass().getName().startsWith("org.apache.activemq.command.")) {
            return read;
        }
        try {
            var properties =
                    (Map<?, ?>) message.getClass().getMethod("getProperties").invoke(message);
            Object buffer = properties.get(name);
            if (buffer == null) {
                return read;
            }
            var bytes = (byte[]) buffer.getClass().getMethod("toByteArray").invoke(buffer);
            ByteBuffer counted = ByteBuffer.allocate(Short.BYTES + bytes.length)
                    .putShort((short) bytes.length)
                    .put(bytes);
            return bytes.length > 0xFFFF
                    ? read
                    : new DataInputStream(new ByteArrayInputStream(counted.array())).readUTF();
        } catch (ReflectiveOperationException | IOException notWrittenSo) {
            return read;
        }
    }
}
