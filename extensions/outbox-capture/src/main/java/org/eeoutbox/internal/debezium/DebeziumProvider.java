package org.eeoutbox.internal.debezium;

import static java.util.Objects.requireNonNullElse;

import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.tail.Tail;
import org.eeoutbox.internal.tail.TailProvider;
import org.eeoutbox.internal.tail.TailSettings;
import org.eeoutbox.internal.tail.TailSource;

/** Tails a table or a collection with Debezium's embedded engine. */
public final class DebeziumProvider implements TailProvider {
    public DebeziumProvider() {}

    @Override
    public TailSource create(TailSettings settings) {
        Map<String, String> given = ConnectorFile.read(settings);
        DatabaseLog log = logOf(settings, given);
        Router.check(settings, log, given);
        return new TailSource() {
            @Override
            public String begin() throws Exception {
                Position first = new Position(
                        log.begin(
                                settings.offset() == null
                                        ? null
                                        : Position.offsetIn(settings.offset(), settings.key("offset"))),
                        0);
                log.check(first.offset());
                return first.toString();
            }

            @Override
            public Tail open(String position) throws Exception {
                Position start = Position.parse(position);
                log.check(start.offset());
                return new EngineTail(settings.name(), log, given, start);
            }

            @Override
            public OptionalLong lag(String position) throws Exception {
                return log.lag(Position.parse(position).offset());
            }
        };
    }

    private static DatabaseLog logOf(TailSettings settings, Map<String, String> given) {
        String url = requireNonNullElse(settings.url(), "").toLowerCase(Locale.ROOT);
        String product =
                url.isEmpty() ? given.getOrDefault("connector.class", settings.poolUrl()) : url.split("//", 2)[0];
        if (url.startsWith("mongodb")) {
            return new MongoLog(settings, given);
        }
        if (product.matches("(jdbc:|io\\.debezium\\.connector\\.)postgresql.*")) {
            return new PostgresLog(settings, given);
        }
        if (product.matches("(jdbc:|io\\.debezium\\.connector\\.)(mariadb|mysql).*")) {
            return new MariaDbLog(settings, given);
        }
        throw new OutboxException("Only the logs of PostgreSQL and MariaDB can be tailed. Set " + settings.key("url")
                + " to jdbc:postgresql://host:5432/database or jdbc:mariadb://host:3306/database");
    }
}
