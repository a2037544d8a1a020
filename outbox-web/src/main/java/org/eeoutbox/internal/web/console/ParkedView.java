package org.eeoutbox.internal.web.console;

import static java.util.Objects.requireNonNullElse;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Named;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.eeoutbox.status.Causes;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.ParkedEvent;
import org.eeoutbox.status.ParkedFilter;

@Named("parked")
@RequestScoped
public class ParkedView extends View {
    private ParkedFilter filter = ParkedFilter.ALL;
    private Causes causes = new Causes(Instant.EPOCH, 0, 0, List.of());
    private Page<ParkedEvent> page = new Page<>(List.of(), null);

    @Override
    void load() {
        Map.Entry<ParkedFilter, Causes> found = asPasted(
                typed -> typed.parkedFilter(query.zone()),
                isFirstPage() ? inspection::causes : inspection::causesWithoutHeld,
                counted -> counted.parked() == 0);
        filter = found.getKey();
        causes = found.getValue();
        page = inspection.parked(filter, query.paging(PAGE));
    }

    public Causes getCauses() {
        return causes;
    }

    public Page<ParkedEvent> getPage() {
        return page;
    }

    public Filters getFilters() {
        Filters filters = new Filters(me.getZone()).add("cause", filter.cause()).add("topic", filter.topic());
        Optional.ofNullable(filter.at())
                .ifPresent(at -> filters.add(at.kind().name().toLowerCase(Locale.ROOT), at.name()));
        requireNonNullElse(filter.ids(), List.of()).forEach(id -> filters.add("id", id));
        return filters.add("type", filter.type())
                .add("key", filter.key())
                .add("tenant", filter.tenant())
                .add("from", filter.from())
                .add("to", filter.to());
    }
}
