package org.eeoutbox.internal.web.console;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Named;
import java.util.List;
import org.eeoutbox.status.AuditEntry;
import org.eeoutbox.status.Page;

@Named("audit")
@RequestScoped
public class AuditView extends View {
    private Page<AuditEntry> page = new Page<>(List.of(), null);

    @Override
    void load() {
        page = inspection.audit(query.auditFilter(), query.paging(PAGE));
    }

    public Page<AuditEntry> getPage() {
        return page;
    }

    public String getQuery() {
        return query.query(List.of("operator", "action", "topic"));
    }
}
