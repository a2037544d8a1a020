package org.eeoutbox.web.console;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.time.Duration;
import java.util.List;
import org.eeoutbox.operations.Resending;
import org.eeoutbox.runtime.OutboxRuntime;
import org.eeoutbox.status.History;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.Resend;
import org.eeoutbox.web.Words;
import org.jspecify.annotations.Nullable;

@Named("history")
@RequestScoped
public class HistoryView extends View {
    @Inject
    private Resending resending;

    @Inject
    private OutboxRuntime runtime;

    private @Nullable History extent;
    private Page<Resend> resends = new Page<>(List.of(), null);

    @Override
    void load() {
        if (!inspection.tenants().isLimited()) {
            extent = inspection.history();
            resends = resending.list(query.paging(PAGE));
        }
    }

    public @Nullable History getExtent() {
        return extent;
    }

    public Page<Resend> getResends() {
        return resends;
    }

    public String getKept() {
        Duration keep = runtime.outbox().settings().history().keep();
        return keep == null ? "For ever" : Words.duration(keep.toSeconds());
    }
}
