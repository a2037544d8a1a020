package org.eeoutbox.internal.web.console;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import org.eeoutbox.operations.Consumers;
import org.eeoutbox.operations.Erasure;
import org.eeoutbox.operations.Operations;
import org.eeoutbox.operations.Resending;

/** The EJBs that a {@link Plan} acts through. */
@ApplicationScoped
public class Beans {
    @Inject
    private Operations operations;

    @Inject
    private Resending resending;

    @Inject
    private Consumers consumers;

    @Inject
    private Erasure erasure;

    public Operations operations() {
        return operations;
    }

    public Resending resending() {
        return resending;
    }

    public Consumers consumers() {
        return consumers;
    }

    public Erasure erasure() {
        return erasure;
    }
}
