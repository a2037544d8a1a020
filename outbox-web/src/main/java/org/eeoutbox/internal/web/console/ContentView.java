package org.eeoutbox.internal.web.console;

import static java.util.Objects.requireNonNullElse;

import jakarta.annotation.PostConstruct;
import jakarta.ejb.EJBAccessException;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.servlet.http.HttpServletRequest;
import java.util.HexFormat;
import org.eeoutbox.OutboxException;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.web.Problem;
import org.eeoutbox.internal.web.RequestMemory;
import org.eeoutbox.operations.Correction;
import org.eeoutbox.operations.Inspection;
import org.eeoutbox.operations.Operations;
import org.eeoutbox.status.Content;
import org.eeoutbox.status.Refusal;
import org.jspecify.annotations.Nullable;
import org.primefaces.PrimeFaces;

/** An event's payload and headers, and the form that replaces them. */
@Named("content")
@RequestScoped
public class ContentView {
    /** In characters. Escaped for a form, this stays within the 2 MB that servers take by default. */
    private static final int MAX_SHOWN = 100_000;

    @Inject
    private EventView page;

    @Inject
    private Me me;

    @Inject
    private Show show;

    @Inject
    private Inspection inspection;

    @Inject
    private Operations operations;

    @Inject
    private HttpServletRequest request;

    private Content content = new Content(null, null);
    private @Nullable String problem;

    @PostConstruct
    void load() {
        if (page.isLoaded() && me.isReader()) {
            try {
                content = inspection.content(page.getEvent().id(), page.getLane(), RequestMemory.of(request)::add);
            } catch (Refusal e) {
                problem = e.getMessage();
            }
        }
    }

    /** Why the content could not be read, if so. */
    public @Nullable String getProblem() {
        return problem;
    }

    private String text() {
        Payload payload = content.payload();
        return payload != null && payload.isText() ? payload.text() : "";
    }

    public boolean isBinary() {
        return content.payload() != null && !content.payload().isText();
    }

    public boolean isCut() {
        return text().length() > MAX_SHOWN;
    }

    public String getPayload() {
        Payload payload = content.payload();
        if (payload != null && !payload.isText()) {
            return HexFormat.ofDelimiter(" ").formatHex(payload.bytes(), 0, Math.min(payload.bytes().length, 512));
        }
        return show.text(isCut() ? Text.clip(text(), MAX_SHOWN) : JsonLayout.indent(text()));
    }

    public String getHeaders() {
        return show.text(JsonLayout.indent(Text.clip(requireNonNullElse(content.headers(), ""), MAX_SHOWN)));
    }

    public boolean isEditable() {
        return problem == null
                && !isBinary()
                && !isCut()
                && requireNonNullElse(content.headers(), "").length() <= MAX_SHOWN;
    }

    // A browser drops a text area's first line break.
    public String getPayloadField() {
        return "\n" + new TextArea(text()).shown();
    }

    public String getHeadersField() {
        return "\n" + new TextArea(requireNonNullElse(content.headers(), "")).shown();
    }

    /** Tells a form that was opened before another correction. */
    public String getBasis() {
        return content.digest();
    }

    public void replace() {
        var answer = PrimeFaces.current().ajax();
        if (!page.isLoaded() || problem != null) {
            answer.addCallbackParam("problem", show.text(page.isLoaded() ? problem : page.getProblem()));
            return;
        }
        try {
            String headers = changed("headers", requireNonNullElse(content.headers(), ""));
            var correction = new Correction(
                    changed("payload", text()), null, headers != null && headers.isBlank() ? "{}" : headers);
            if (correction.text() == null && headers == null) {
                throw new OutboxException("Nothing has been changed. To try the event again as it is, replay it.");
            }
            operations.replace(
                    page.getEvent().id(),
                    page.getLane(),
                    correction.basedOn(requireNonNullElse(request.getParameter("basis"), "")),
                    request.getParameter("reason"));
            answer.addCallbackParam("replaced", true);
        } catch (OutboxException e) {
            answer.addCallbackParam("problem", show.text(e.getMessage()));
        } catch (EJBAccessException e) {
            answer.addCallbackParam("problem", Problem.lackingRole().detail());
        }
    }

    /** Returns null for a field that was left alone. */
    private @Nullable String changed(String field, String old) {
        String typed = request.getParameter(field);
        String meant = typed == null ? old : new TextArea(old).meant(typed);
        return meant.equals(old) ? null : meant;
    }
}
