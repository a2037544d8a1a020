package org.eeoutbox.internal.ejb;

import jakarta.enterprise.context.ApplicationScoped;
import java.util.concurrent.CompletableFuture;
import org.eeoutbox.internal.assembly.Outbox;

/**
 * The outbox, for what must not wait for it.
 *
 * <p>WildFly holds a web listener's call to an EJB until every startup bean of the application has started. If one fails, the
 * call never returns, and the server can neither end the deployment nor stop.
 */
@ApplicationScoped
public class Started {
    private final CompletableFuture<Outbox> outbox = new CompletableFuture<>();

    public CompletableFuture<Outbox> outbox() {
        return outbox.copy();
    }

    public void announce(Outbox running) {
        outbox.complete(running);
    }
}
