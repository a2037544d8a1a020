package org.eeoutbox.internal.web.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Named;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.ext.heading.anchor.HeadingAnchorExtension;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.status.Refusal;

/** A page of the manual. The console has its own copy, so that the runbook is this version's, and is at hand without the internet. */
@Named("manual")
@RequestScoped
public class ManualView extends View {
    private static final List<Extension> EXTENSIONS =
            List.of(TablesExtension.create(), HeadingAnchorExtension.create());
    private static final Pattern OTHER_PAGE = Pattern.compile("([a-z-]+)\\.md(#.*)?");
    private static final Pattern PICTURE = Pattern.compile("(?m)^!\\[.*$");

    private String html = "";

    @Override
    void load() {
        String name = requireNonNullElse(query.text("page"), "runbook");
        try (InputStream page =
                name.matches("[a-z-]+") ? ManualView.class.getResourceAsStream("manual/" + name + ".md") : null) {
            if (page == null) {
                throw new Refusal(Refusal.Kind.NOT_FOUND, "The manual has no page " + Text.quote(name));
            }
            html = render(
                    PICTURE.matcher(new String(page.readAllBytes(), UTF_8)).replaceAll(""));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String render(String markdown) {
        return HtmlRenderer.builder()
                .extensions(EXTENSIONS)
                .escapeHtml(true)
                .attributeProviderFactory(context -> (node, tag, attributes) -> relink(node, attributes))
                .build()
                .render(Parser.builder().extensions(EXTENSIONS).build().parse(markdown));
    }

    /** A link to a file of the checkout is left as text. */
    private static void relink(Node node, Map<String, String> attributes) {
        if (node instanceof Link link && link.getDestination().startsWith("../")) {
            attributes.remove("href");
        } else if (node instanceof Link link
                && OTHER_PAGE.matcher(link.getDestination()).matches()) {
            attributes.put("href", "manual?page=" + link.getDestination().replace(".md", ""));
        }
    }

    public String getHtml() {
        return html;
    }
}
