package org.eeoutbox.internal.capture;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.ServiceLoader;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.config.CaptureSettings;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.receive.Received;
import org.eeoutbox.internal.receive.SourceReader;
import org.eeoutbox.internal.rules.Secrets;
import org.eeoutbox.internal.tail.CapturedRow;
import org.eeoutbox.internal.tail.Tail;
import org.eeoutbox.internal.tail.TailProvider;
import org.eeoutbox.internal.tail.TailSettings;
import org.eeoutbox.internal.tail.TailSource;
import org.jspecify.annotations.Nullable;

/** A source whose log the extension reads. */
final class Tailed implements Captured {
    private final TailSource source;
    private final CapturedEvents events;
    private final Secrets secrets;

    Tailed(CaptureSettings capture, Database database) {
        TailProvider provider = ServiceLoader.load(TailProvider.class, Tailed.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new OutboxException("The capture " + capture.name()
                        + " needs org.eeoutbox:outbox-capture; add it to the application"));
        String poolUrl = database.url();
        secrets = new Secrets(capture.password(), capture.url(), poolUrl);
        source = provider.create(new TailSettings(
                capture.name(),
                capture.table(),
                capture.url(),
                capture.user(),
                capture.password(),
                capture.connector(),
                capture.offset(),
                poolUrl,
                database.user()));
        events = new CapturedEvents(capture);
    }

    @Override
    public String begin() throws Exception {
        return secrets.hideIn(source::begin);
    }

    @Override
    public OptionalLong backlog(String position) throws Exception {
        return secrets.hideIn(() -> source.lag(position));
    }

    @Override
    public SourceReader open(String position) throws Exception {
        Tail tail = secrets.hideIn(() -> source.open(position));
        return new SourceReader() {
            @Override
            public @Nullable Received next(Duration wait) throws Exception {
                CapturedRow row = secrets.<@Nullable CapturedRow>hideIn(() -> tail.next(wait));
                return row == null ? null : events.of(row);
            }

            @Override
            public String position() {
                return tail.position();
            }

            @Override
            public boolean hasAnswered() {
                return tail.hasAnswered();
            }

            @Override
            public void acknowledge() throws Exception {
                tail.acknowledge();
            }

            @Override
            public void inspect() throws Exception {
                secrets.hideIn(() -> {
                    tail.inspect();
                    return true;
                });
            }

            @Override
            public void close() {
                tail.close();
            }
        };
    }
}
