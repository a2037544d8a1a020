package org.eeoutbox.h2;

import java.lang.reflect.Method;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A statement that runs in its turn. A batch runs row by row, so that only the row that met a lock is tried again. */
final class SerialStatement extends Forwarder {
    private static final Pattern QUERY = Pattern.compile("(?i)\\s*SELECT\\b");
    private static final Pattern WRITES = Pattern.compile("(?i)\\b(UPDATE|INSERT|DELETE|MERGE|NEXT|NEXTVAL)\\b");

    private final Statement target;
    private final String prepared;
    private final Object connection;
    private final Turns turns;

    /** Not yet passed on, since a stream can be read only once and they may turn out to belong to a batch. */
    private final List<Turns.Call> parameters = new ArrayList<>();

    private final List<Turns.Call> batch = new ArrayList<>();

    SerialStatement(Statement target, String prepared, Object connection, Turns turns) {
        super(target);
        this.target = target;
        this.prepared = prepared;
        this.connection = connection;
        this.turns = turns;
    }

    @Override
    @Nullable
    Object handle(Object self, Method method, Object[] arguments) throws SQLException {
        String name = method.getName();
        if (method.getDeclaringClass() != Statement.class
                && (name.startsWith("set") || name.equals("clearParameters"))) {
            parameters.add(() -> forward(method, arguments));
            return null;
        }
        return switch (name) {
            case "getConnection" -> connection;
            case "addBatch" -> addBatch(arguments);
            case "clearBatch" -> drain(batch);
            case "executeBatch" ->
                run(drain(batch)).stream().mapToInt(Integer.class::cast).toArray();
            case "executeLargeBatch" ->
                run(drain(batch)).stream().mapToLong(Integer.class::cast).toArray();
            case "execute", "executeQuery", "executeUpdate", "executeLargeUpdate" -> execute(method, arguments);
            default -> forward(method, arguments);
        };
    }

    private @Nullable Object execute(Method method, Object[] arguments) throws SQLException {
        run(drain(parameters));
        String text = arguments.length > 0 ? (String) arguments[0] : prepared;
        Turns.Call call = () -> forward(method, arguments);
        return QUERY.matcher(text).lookingAt() && !WRITES.matcher(text).find() ? turns.read(call) : turns.write(call);
    }

    private boolean addBatch(Object[] arguments) {
        List<Turns.Call> row = drain(parameters);
        return batch.add(() -> {
            run(row);
            return turns.write(() -> arguments.length > 0
                    ? target.executeUpdate((String) arguments[0])
                    : ((PreparedStatement) target).executeUpdate());
        });
    }

    private static List<Turns.Call> drain(List<Turns.Call> calls) {
        List<Turns.Call> all = List.copyOf(calls);
        calls.clear();
        return all;
    }

    private static List<@Nullable Object> run(List<Turns.Call> calls) throws SQLException {
        var results = new ArrayList<@Nullable Object>();
        for (Turns.Call call : calls) {
            results.add(call.run());
        }
        return results;
    }
}
