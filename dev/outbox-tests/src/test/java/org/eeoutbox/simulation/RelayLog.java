package org.eeoutbox.simulation;

import java.util.List;
import java.util.NoSuchElementException;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Silences the relay during a run, and fails the run at a programming error that the relay only logs and survives. */
final class RelayLog extends Handler {
    private static final List<Class<?>> BUGS = List.of(
            NullPointerException.class,
            NoSuchElementException.class,
            IndexOutOfBoundsException.class,
            ClassCastException.class,
            UnsupportedOperationException.class);

    private final Logger logger = Logger.getLogger("org.eeoutbox");
    private final Level before = logger.getLevel();
    private final Journal journal;

    RelayLog(Journal journal) {
        this.journal = journal;
        logger.setLevel(Level.WARNING);
        logger.setUseParentHandlers(false);
        logger.addHandler(this);
    }

    @Override
    public void publish(LogRecord record) {
        if (BUGS.stream().anyMatch(bug -> bug.isInstance(record.getThrown()))) {
            journal.fail(record.getThrown());
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        logger.removeHandler(this);
        logger.setUseParentHandlers(true);
        logger.setLevel(before);
    }
}
