package org.eeoutbox.internal.ejb.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.stream.Collectors;
import org.eeoutbox.internal.jdbc.TableName;
import org.jspecify.annotations.Nullable;

/**
 * What the outbox's unit sees of the application: its classes, but nothing under {@code META-INF}, where its mappings and
 * provider extensions are. It also serves the unit's mapping file, which names a schema that is known only at start.
 */
final class UnitLoader extends ClassLoader {
    static final String MAPPING = "eeoutbox-mapping.xml";

    private final byte[] mapping;

    UnitLoader(TableName table) {
        super(UnitLoader.class.getClassLoader());
        String place = table.product().equals("MySQL") ? "catalog" : "schema";
        try (InputStream in =
                requireNonNull(UnitLoader.class.getResourceAsStream("/org/eeoutbox/publish/pending.xml"))) {
            mapping = new String(in.readAllBytes(), UTF_8)
                    .replace(
                            "<table/>",
                            "<table name='%s' %s='%s'/>"
                                    .formatted(delimited(table.table()), place, delimited(table.schema())))
                    .replace("insertable=\"false\"", "insertable='" + table.takesSize() + "'")
                    .getBytes(UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** In JPA's quotes, as XML character references. */
    private static String delimited(String name) {
        return ('"' + name + '"')
                .codePoints()
                .mapToObj(point -> "&#" + point + ";")
                .collect(Collectors.joining());
    }

    @Override
    public @Nullable URL getResource(String name) {
        if (name.equals(MAPPING)) {
            return url(name);
        }
        return name.startsWith("META-INF/") ? null : super.getResource(name);
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        if (name.equals(MAPPING)) {
            return Collections.enumeration(List.of(url(name)));
        }
        return name.startsWith("META-INF/") ? Collections.emptyEnumeration() : super.getResources(name);
    }

    /** A place in which a provider finds nothing to scan. */
    URL root() {
        return url("");
    }

    private URL url(String file) {
        try {
            return new URL("eeoutbox", null, -1, "/" + file, new Handler());
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }

    private final class Handler extends URLStreamHandler {
        @Override
        protected URLConnection openConnection(URL address) {
            return new URLConnection(address) {
                @Override
                public void connect() {}

                @Override
                public InputStream getInputStream() throws IOException {
                    if (!address.getPath().equals("/" + MAPPING)) {
                        throw new FileNotFoundException(address.getPath());
                    }
                    return new ByteArrayInputStream(mapping);
                }
            };
        }
    }
}
