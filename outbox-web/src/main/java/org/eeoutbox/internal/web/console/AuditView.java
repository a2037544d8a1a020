package org.eeoutbox.internal.web.console;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Named;
import java.util.List;
import java.util.Map;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.status.AuditEntry;
import org.eeoutbox.status.Page;

@Named("audit")
@RequestScoped
public class AuditView extends View {
    private AuditEntry.Filter filter = new AuditEntry.Filter(null, null, null);
    private Page<AuditEntry> page = new Page<>(List.of(), null);

    @Override
    void load() {
        Map.Entry<AuditEntry.Filter, Page<AuditEntry>> found = asPasted(
                Parameters::auditFilter,
                each -> inspection.audit(each, query.paging(PAGE)),
                read -> read.items().isEmpty());
        filter = found.getKey();
        page = found.getValue();
    }

    public Page<AuditEntry> getPage() {
        return page;
    }

    public Filters getFilters() {
        return new Filters(me.getZone())
                .add("operator", filter.operator())
                .add("action", filter.action())
                .add("topic", filter.topic())
                .add("tenant", filter.tenant())
                .add("event", filter.eventId())
                .add("from", filter.from())
                .add("to", filter.to());
    }
}
