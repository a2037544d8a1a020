package org.eeoutbox.internal.web.console;

import static java.util.Objects.requireNonNullElse;

import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.servlet.http.HttpServletRequest;
import java.util.HexFormat;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.web.RequestMemory;
import org.eeoutbox.internal.web.TextArea;
import org.eeoutbox.internal.web.Words;
import org.eeoutbox.operations.Inspection;
import org.eeoutbox.status.Content;
import org.eeoutbox.status.Refusal;
import org.jspecify.annotations.Nullable;

/** An event's payload and headers, as they are shown and as the form that replaces them has them. */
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
    private Inspection inspection;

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

    // A browser drops the first line break of a pre, as of a text area.
    public String getPayload() {
        Payload payload = content.payload();
        if (payload != null && !payload.isText()) {
            return HexFormat.ofDelimiter(" ").formatHex(payload.bytes(), 0, Math.min(payload.bytes().length, 512));
        }
        return "\n" + Words.visible(Text.clip(text(), MAX_SHOWN));
    }

    public String getHeaders() {
        return Words.visible(Text.clip(requireNonNullElse(content.headers(), ""), MAX_SHOWN));
    }

    public boolean isEditable() {
        return problem == null
                && !isBinary()
                && !isCut()
                && requireNonNullElse(content.headers(), "").length() <= MAX_SHOWN;
    }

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
}
