package org.eeoutbox.internal.web.console;

import jakarta.annotation.PostConstruct;
import jakarta.faces.context.FacesContext;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.internal.web.Problem;
import org.eeoutbox.internal.web.access.BrowserGuard;
import org.eeoutbox.operations.Inspection;
import org.jspecify.annotations.Nullable;

/** A page's data, which is read once for each request. What goes wrong in reading it is shown in its place. */
public abstract class View {
    static final int PAGE = 50;

    @Inject
    Inspection inspection;

    @Inject
    Me me;

    @Inject
    HttpServletRequest request;

    Parameters query = new Parameters();
    private @Nullable String problem;

    abstract void load();

    @PostConstruct
    void start() {
        try {
            query = Parameters.ofQuery(request.getQueryString());
            load();
        } catch (OutboxException e) {
            problem = e.getMessage();
            FacesContext.getCurrentInstance()
                    .getExternalContext()
                    .setResponseStatus(Problem.of(e).status());
        }
    }

    /** Reads a list for the query as it is, and only if that finds nothing, for what it may have been before it was pasted. */
    <F, T> Map.Entry<F, T> asPasted(Function<Parameters, F> filterOf, Function<F, T> read, Predicate<T> isEmpty) {
        List<F> filters = Stream.of(query.verbatim(), query, query.unquoted())
                .map(filterOf)
                .distinct()
                .toList();
        Map.Entry<F, T> found = Map.entry(filters.get(0), read.apply(filters.get(0)));
        for (int next = 1; next < filters.size() && isEmpty.test(found.getValue()); next++) {
            found = Map.entry(filters.get(next), read.apply(filters.get(next)));
        }
        return found;
    }

    public @Nullable String getProblem() {
        return problem;
    }

    public boolean isLoaded() {
        return problem == null;
    }

    /** A refresh needs only the part that changes. */
    public boolean isRefresh() {
        return request.getHeader(BrowserGuard.SCRIPT) != null;
    }

    public boolean isFirstPage() {
        return query.all("after").isEmpty();
    }

    /** That of the times in the page's filter. A shared link keeps its own, so that it means the same to everyone. */
    public String getZone() {
        boolean hasTimes = !query.query(List.of("from", "to")).isEmpty();
        return hasTimes
                ? query.all("zone").stream().findFirst().orElse("UTC")
                : me.getZone().getId();
    }
}
