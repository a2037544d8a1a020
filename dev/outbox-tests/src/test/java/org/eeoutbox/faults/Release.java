package org.eeoutbox.faults;

import java.nio.file.Path;
import java.util.List;
import org.eeoutbox.app.Rows;
import org.eeoutbox.releases.Handlers;
import org.eeoutbox.releases.Publisher;
import org.eeoutbox.server.Archives;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Shared;
import org.eeoutbox.testing.TestApp;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.importer.ZipImporter;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** The releases of one application: the route of its topic {@code orders}, and the types that its consumer takes. */
enum Release {
    FIRST("queue:a, queue:b", "Placed"),
    SECOND("queue:b", "Placed", "Paid"),
    CANARY("queue:b", "Placed", "Paid", "Refunded"),
    /** The only one with the console and the API, which are slow to start. It has no publisher. */
    MENDED("queue:a, queue:b", "Placed", "Paid", "Refunded");

    final String route;
    final List<String> types;
    final Shared<Path> war = new Shared<>(() -> TestApp.save(archive()));

    Release(String route, String... types) {
        this.route = route;
        this.types = List.of(types);
    }

    private WebArchive archive() {
        WebArchive archive = this == MENDED
                ? ShrinkWrap.create(ZipImporter.class, "outbox.war")
                        .importFrom(Scratch.CHECKOUT
                                .resolve("outbox-ear/target/outbox-micro.war")
                                .toFile())
                        .as(WebArchive.class)
                : ShrinkWrap.create(WebArchive.class, "outbox.war")
                        .addClass(Publisher.class)
                        .addAsLibraries(Archives.library());
        archive.addClasses(Handlers.class, Rows.class);
        archive.getContent(path -> path.get().matches(".*/Handlers\\$(?!(" + String.join("|", types) + ")\\.).*"))
                .keySet()
                .forEach(archive::delete);
        return archive;
    }
}
