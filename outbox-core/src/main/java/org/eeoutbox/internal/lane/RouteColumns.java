package org.eeoutbox.internal.lane;

import static java.util.Objects.requireNonNullElse;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.eeoutbox.internal.config.Format;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.jdbc.Assignments;
import org.jspecify.annotations.Nullable;

/** A route as the rows of lanes and offers store it, beside their {@code target}. */
public final class RouteColumns {
    public static final String NAMES = "transport, converter, group_by, may_drop, message_format";

    private RouteColumns() {}

    public static Route read(ResultSet row) throws SQLException {
        String groupBy = requireNonNullElse(row.getString("group_by"), "key");
        String format = row.getString("message_format");
        return new Route(
                        Route.Kind.NONE,
                        "",
                        requireNonNullElse(row.getString("transport"), Lane.UNKNOWN_TRANSPORT),
                        row.getString("converter"),
                        groupBy.isEmpty() ? List.of() : List.of(groupBy.split(",", -1)),
                        row.getBoolean("may_drop"),
                        format == null ? null : Format.parse(format))
                .to(row.getString("target"));
    }

    /** The values for {@link #NAMES}, followed by others. */
    public static @Nullable Object[] values(@Nullable Route route, @Nullable Object... later) {
        Route given = requireNonNullElse(route, Route.NOWHERE);
        var all = new ArrayList<@Nullable Object>();
        all.add(route == null ? null : route.transport());
        all.add(given.converter());
        all.add(String.join(",", given.groupBy()));
        all.add(given.mayDrop());
        all.add(given.format() == null ? null : given.format().label());
        all.addAll(Arrays.asList(later));
        return all.toArray();
    }

    public static Assignments assign(@Nullable Route route) {
        return new Assignments().set(NAMES.replace(",", " = ?,") + " = ?", values(route));
    }
}
