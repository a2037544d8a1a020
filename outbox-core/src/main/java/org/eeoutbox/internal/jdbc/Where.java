package org.eeoutbox.internal.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.eeoutbox.status.Tenants;
import org.jspecify.annotations.Nullable;

/** A condition that is put together from parts. Values only ever become parameters. */
public final class Where {
    private final StringJoiner text = new StringJoiner(" AND ");
    private final List<Object> values = new ArrayList<>();

    public Where(String condition, Object... parameters) {
        and(condition, parameters);
    }

    public Where and(String condition, Object... parameters) {
        text.add(condition);
        values.addAll(List.of(parameters));
        return this;
    }

    public Where ifGiven(String condition, @Nullable Object value) {
        return value == null ? this : and(condition, new Object[] {value});
    }

    public Where within(Tenants tenants, String column) {
        Set<String> only = tenants.only();
        return ifGiven(column + " = ANY (?)", only == null ? null : Sql.texts(only));
    }

    /** The parameters, followed by those that come later in the statement. */
    public Object[] values(Object... later) {
        return Stream.concat(values.stream(), Stream.of(later)).toArray();
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
