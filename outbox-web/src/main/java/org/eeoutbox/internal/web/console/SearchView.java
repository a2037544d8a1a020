package org.eeoutbox.internal.web.console;

import static java.util.Objects.requireNonNullElse;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Named;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.eeoutbox.internal.rules.Pasted;
import org.eeoutbox.status.EventSummary;
import org.eeoutbox.status.Page;
import org.jspecify.annotations.Nullable;

@Named("search")
@RequestScoped
public class SearchView extends View {
    private Page<EventSummary> page = new Page<>(List.of(), null);
    private String text = "";
    private Optional<String> topic = Optional.empty();

    @Override
    void load() {
        text = requireNonNullElse(query.exact("q"), "");
        if (isAsked()) {
            Map.Entry<Optional<String>, Page<EventSummary>> found = asPasted(
                    typed -> Optional.ofNullable(typed.text("topic")),
                    each -> inspection.search(text, each.orElse(null), query.paging(PAGE)),
                    read -> read.items().isEmpty());
            topic = found.getKey();
            page = found.getValue();
        }
    }

    public boolean isAsked() {
        return !text.isEmpty();
    }

    /** Whether the events have something else than the text, or than the id in it. */
    public boolean isNear() {
        return page.items().stream()
                .noneMatch(event -> text.equals(event.key()) || event.id().equals(getId()));
    }

    public @Nullable UUID getId() {
        return Pasted.id(text).orElse(null);
    }

    public Page<EventSummary> getPage() {
        return page;
    }

    public Filters getFilters() {
        return new Filters(me.getZone()).add("q", text).add("topic", topic.orElse(null));
    }
}
