package org.eeoutbox.testing;

import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.eeoutbox.app.Script;
import org.jboss.shrinkwrap.api.Archive;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.jboss.shrinkwrap.api.importer.ZipImporter;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** The deployed test application; see {@link Script} for its steps. */
public record TestApp(String url) {
    public static final String ACCOUNTS =
            "CREATE TABLE IF NOT EXISTS test_account (id VARCHAR(20) PRIMARY KEY, balance INTEGER)";

    /** The built shop, which has the library in its WAR, with the test application added. */
    public static WebArchive war() {
        return ShrinkWrap.create(ZipImporter.class, "shop.war")
                .importFrom(Scratch.CHECKOUT
                        .resolve("outbox-example/target/shop.war")
                        .toFile())
                .as(WebArchive.class)
                .addPackage(Script.class.getPackage());
    }

    public static Path save(Archive<?> archive) {
        Path file = Scratch.folder("archive").resolve(archive.getName());
        archive.as(ZipExporter.class).exportTo(file.toFile());
        return file;
    }

    /** Runs the steps in one container-managed transaction. Throws with the server's exceptions if that fails. */
    public List<String> commit(String... steps) {
        return call("", steps);
    }

    public CompletableFuture<List<String>> commitLater(String... steps) {
        return CompletableFuture.supplyAsync(() -> commit(steps), task -> new Thread(task).start());
    }

    /** Runs the steps without a transaction. */
    public List<String> run(String... steps) {
        return call("?bare", steps);
    }

    public List<String> sql(String query) {
        return run("sql " + query);
    }

    private List<String> call(String query, String... steps) {
        HttpResponse<String> response = Http.post(url + "/script" + query, String.join("\n", steps));
        if (response.statusCode() != 200) {
            throw new IllegalStateException(response.statusCode() + " " + response.body());
        }
        return response.body().lines().toList();
    }
}
