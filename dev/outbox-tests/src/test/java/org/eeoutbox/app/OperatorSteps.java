package org.eeoutbox.app;

import jakarta.enterprise.inject.spi.CDI;
import org.eeoutbox.operations.Inspection;
import org.eeoutbox.operations.Operations;

/** A class of its own, since the client has no operations. */
public final class OperatorSteps {
    private OperatorSteps() {}

    public static void pause(String topic) {
        CDI.current().select(Operations.class).get().pause(topic, null);
    }

    public static void status() {
        CDI.current().select(Inspection.class).get().status();
    }
}
