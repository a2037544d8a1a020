package org.eeoutbox.internal.web.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.BufferedWriter;
import java.io.OutputStreamWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.eeoutbox.status.EventSummary;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.Paging;
import org.jspecify.annotations.Nullable;

/** A whole list as a file for a spreadsheet, read a page at a time. */
final class Csv {
    private static final Pattern FORMULA = Pattern.compile("\\s*[-=+@]|[\\t\\r\\n]");

    private Csv() {}

    static <T> Response of(String name, Function<Paging, Page<T>> pages, String columns, Function<T, List<?>> row) {
        // Read now, while a refusal can still be the answer.
        Page<T> first = pages.apply(new Paging(null, Paging.MAX_LIMIT));
        StreamingOutput body = out -> {
            var text = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
            // Without this mark Excel takes the file for the local code page.
            text.write('\uFEFF');
            var csv = new CSVPrinter(text, CSVFormat.RFC4180);
            csv.printRecord(List.of(columns.split(",")));
            for (Page<T> page = first; ; page = pages.apply(new Paging(page.next(), Paging.MAX_LIMIT))) {
                for (T item : page.items()) {
                    csv.printRecord(row.apply(item).stream().map(Csv::cell).toList());
                }
                if (page.next() == null) {
                    break;
                }
            }
            csv.flush();
        };
        return Response.ok(body, "text/csv;charset=UTF-8")
                .header("Content-Disposition", "attachment; filename=" + name + ".csv")
                .build();
    }

    static Response ofEvents(String name, Function<Paging, Page<EventSummary>> pages) {
        return of(
                name,
                pages,
                "id,position,topic,type,key,tenant,state,publishedAt,dueAt,resolvedAt",
                it -> Arrays.asList(
                        it.id(),
                        it.position(),
                        it.topic(),
                        it.type(),
                        it.key(),
                        it.tenant(),
                        it.state().name().toLowerCase(Locale.ROOT),
                        it.publishedAt(),
                        it.dueAt(),
                        it.resolvedAt()));
    }

    /** An apostrophe keeps a spreadsheet from running text as a formula. */
    private static String cell(@Nullable Object value) {
        String text = Objects.toString(value, "");
        return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
    }
}
