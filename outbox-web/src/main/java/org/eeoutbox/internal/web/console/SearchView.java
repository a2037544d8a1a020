package org.eeoutbox.internal.web.console;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Named;
import java.util.List;
import org.eeoutbox.status.EventSummary;
import org.eeoutbox.status.Page;

@Named("search")
@RequestScoped
public class SearchView extends View {
    private Page<EventSummary> page = new Page<>(List.of(), null);
    private boolean asked;

    @Override
    void load() {
        String text = query.exact("q");
        if (text != null && !text.isEmpty()) {
            asked = true;
            page = inspection.search(text, query.text("topic"), query.paging(PAGE));
        }
    }

    public boolean isAsked() {
        return asked;
    }

    public Page<EventSummary> getPage() {
        return page;
    }

    public String getQuery() {
        return query.query(List.of("q", "topic"));
    }
}
