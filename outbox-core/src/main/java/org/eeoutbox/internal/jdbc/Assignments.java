package org.eeoutbox.internal.jdbc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The {@code SET} clause of an update that is put together from parts. Values only ever become parameters. */
public final class Assignments {
    private final StringJoiner text = new StringJoiner(", ");
    private final List<@Nullable Object> values = new ArrayList<>();

    public Assignments set(String assignments, @Nullable Object... parameters) {
        text.add(assignments);
        values.addAll(Arrays.asList(parameters));
        return this;
    }

    /** The parameters, followed by those of the condition. */
    public @Nullable Object[] values(Where condition) {
        var all = new ArrayList<>(values);
        all.addAll(Arrays.asList(condition.values()));
        return all.toArray();
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
