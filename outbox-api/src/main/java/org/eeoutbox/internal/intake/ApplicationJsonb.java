package org.eeoutbox.internal.intake;

import jakarta.enterprise.inject.Instance;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import org.eeoutbox.OutboxException;

/** Chooses what writes payloads. */
public final class ApplicationJsonb {
    private ApplicationJsonb() {}

    /** The application's own bean, or else JSON-B's defaults. */
    public static Jsonb of(Instance<Jsonb> beans) {
        if (beans.isAmbiguous()) {
            throw new OutboxException(
                    "The application has several Jsonb beans, and the outbox cannot tell which should write payloads; give all but one a qualifier");
        }
        return beans.isUnsatisfied() ? JsonbBuilder.create() : beans.get();
    }
}
