package org.eeoutbox.internal.web.console;

import jakarta.annotation.PostConstruct;
import jakarta.faces.context.FacesContext;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.internal.web.Problem;
import org.eeoutbox.operations.Inspection;
import org.jspecify.annotations.Nullable;

/** A page's data, which is read once for each request. What goes wrong in reading it is shown in its place. */
public abstract class View {
    static final int PAGE = 50;

    @Inject
    Inspection inspection;

    @Inject
    private HttpServletRequest request;

    Parameters query = new Parameters();
    private @Nullable String problem;

    abstract void load();

    @PostConstruct
    void start() {
        // A refresh is a POST, which brings the page's query in a field.
        boolean refresh = request.getMethod().equals("POST");
        try {
            query = Parameters.ofQuery(refresh ? request.getParameter("query") : request.getQueryString());
            load();
        } catch (OutboxException e) {
            problem = e.getMessage();
            if (!refresh) {
                FacesContext.getCurrentInstance()
                        .getExternalContext()
                        .setResponseStatus(Problem.of(e).status());
            }
        }
    }

    public @Nullable String getProblem() {
        return problem;
    }

    public boolean isLoaded() {
        return problem == null;
    }
}
