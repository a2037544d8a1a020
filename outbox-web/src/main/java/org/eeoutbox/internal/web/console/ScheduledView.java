package org.eeoutbox.internal.web.console;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.List;
import java.util.Map;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.operations.Scheduling;
import org.eeoutbox.status.EventSummary;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.ScheduledFilter;

@Named("scheduled")
@RequestScoped
public class ScheduledView extends View {
    @Inject
    private Scheduling scheduling;

    private ScheduledFilter filter = new ScheduledFilter(null, null, null, null, null);
    private Page<EventSummary> page = new Page<>(List.of(), null);

    @Override
    void load() {
        Map.Entry<ScheduledFilter, Page<EventSummary>> found = asPasted(
                Parameters::scheduledFilter,
                each -> scheduling.list(each, query.paging(PAGE)),
                read -> read.items().isEmpty());
        filter = found.getKey();
        page = found.getValue();
    }

    public Page<EventSummary> getPage() {
        return page;
    }

    public Filters getFilters() {
        return new Filters(me.getZone())
                .add("topic", filter.topic())
                .add("type", filter.type())
                .add("key", filter.key())
                .add("tenant", filter.tenant());
    }
}
