package org.eeoutbox.internal.web.console;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.time.Duration;
import java.util.List;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.web.Words;
import org.eeoutbox.operations.Resending;
import org.eeoutbox.status.History;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.Resend;
import org.jspecify.annotations.Nullable;

@Named("history")
@RequestScoped
public class HistoryView extends View {
    @Inject
    private Resending resending;

    @Inject
    private Settings settings;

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
        Duration keep = settings.history().keep();
        return keep == null ? "For ever" : Words.duration(keep.toSeconds());
    }
}
