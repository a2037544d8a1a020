package org.eeoutbox.internal.web.console;

import static java.util.Objects.requireNonNullElse;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Named;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.status.Causes;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.ParkedEvent;
import org.eeoutbox.status.ParkedFilter;
import org.jspecify.annotations.Nullable;

@Named("parked")
@RequestScoped
public class ParkedView extends View {
    private ParkedFilter filter = ParkedFilter.ALL;
    private Causes causes = new Causes(Instant.EPOCH, 0, 0, List.of());
    private Page<ParkedEvent> page = new Page<>(List.of(), null);

    @Override
    void load() {
        filter = query.parkedFilter(ZoneOffset.UTC);
        causes = inspection.causes(filter);
        String key = filter.key();
        if (causes.parked() == 0 && key != null && !key.equals(key.strip())) {
            // Spaces can be part of a key, but are more often part of pasting it.
            filter = filter.withKey(key.strip());
            causes = inspection.causes(filter);
        }
        page = inspection.parked(filter, query.paging(PAGE));
    }

    public Causes getCauses() {
        return causes;
    }

    public Page<ParkedEvent> getPage() {
        return page;
    }

    public String getFrom() {
        return field(filter.from());
    }

    public String getTo() {
        return field(filter.to());
    }

    private static String field(@Nullable Instant time) {
        return time == null
                ? ""
                : LocalDateTime.ofInstant(time.truncatedTo(ChronoUnit.MILLIS), ZoneOffset.UTC)
                        .toString();
    }

    public boolean isOneCause() {
        return filter.cause() != null;
    }

    public boolean isFiltered() {
        return !filter.equals(ParkedFilter.ALL);
    }

    /** The filter as it was understood, for links and actions. */
    public String getQuery() {
        return queryWithCause(filter.cause());
    }

    public String queryWithCause(@Nullable String cause) {
        var understood = new Parameters();
        BiConsumer<String, @Nullable Object> add = (name, value) -> understood.add(name, Objects.toString(value, ""));
        add.accept("topic", filter.topic());
        Optional.ofNullable(filter.at())
                .ifPresent(at -> add.accept(at.kind().name().toLowerCase(Locale.ROOT), at.name()));
        add.accept("type", filter.type());
        add.accept("key", filter.key());
        add.accept("tenant", filter.tenant());
        add.accept("cause", cause);
        add.accept("from", filter.from());
        add.accept("to", filter.to());
        requireNonNullElse(filter.ids(), List.of()).forEach(id -> add.accept("id", id));
        return understood.query(Parameters.FILTER);
    }
}
