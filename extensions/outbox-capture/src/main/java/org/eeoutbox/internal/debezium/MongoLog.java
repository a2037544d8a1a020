package org.eeoutbox.internal.debezium;

import static java.util.Objects.requireNonNull;

import com.mongodb.MongoException;
import com.mongodb.client.ChangeStreamIterable;
import com.mongodb.client.MongoClient;
import io.debezium.config.Configuration;
import io.debezium.connector.mongodb.MongoDbConnector;
import io.debezium.connector.mongodb.ResumeTokens;
import io.debezium.connector.mongodb.connection.MongoDbConnectionContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.source.SourceRecord;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.Document;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.tail.TailSettings;
import org.jspecify.annotations.Nullable;

/** A collection's change stream. An offset is a resume token. */
final class MongoLog implements DatabaseLog {
    private static final String TOKEN = "resume_token";
    private static final int UNAUTHORIZED = 13;
    private static final int NO_REPLICA_SET = 40573;
    private static final Set<Integer> HISTORY_LOST = Set.of(260, 280, 286);

    private final TailSettings settings;
    private final Map<String, String> config;
    private final String[] collection;
    private Map<String, Object> watched = Map.of();
    private int watchesAtRest;

    MongoLog(TailSettings settings, Map<String, String> given) {
        this.settings = settings;
        collection = settings.table().split("\\.", 2);
        config = new HashMap<>(given);
        Optional.ofNullable(settings.user()).ifPresent(user -> config.put("mongodb.user", user));
        Optional.ofNullable(settings.password()).ifPresent(password -> config.put("mongodb.password", password));
        config.putAll(Map.of(
                "connector.class",
                MongoDbConnector.class.getName(),
                "mongodb.connection.string",
                requireNonNull(settings.url()),
                "mongodb.server.selection.timeout.ms",
                "5000",
                "capture.scope",
                "collection",
                "capture.target",
                settings.table(),
                "capture.mode",
                "change_streams",
                // A stream cannot go on from a change that it leaves out, and a connector may have stopped at a delete.
                "skipped.operations",
                "none",
                "collection.include.list",
                Queries.only(List.of(collection)),
                "snapshot.mode",
                "no_data"));
        config.putIfAbsent("topic.prefix", "outbox");
    }

    @Override
    public Map<String, String> connector(Map<String, Object> offset) {
        return config;
    }

    @Override
    public Map<String, Object> begin(@Nullable Map<String, Object> given) {
        if (given != null && !(given.get(TOKEN) instanceof String)) {
            throw new OutboxException(settings.key("offset") + " has no " + TOKEN);
        }
        return Map.of(
                TOKEN,
                given != null
                        ? requireNonNull(given.get(TOKEN))
                        : ResumeTokens.toBase64(look(UnaryOperator.identity())));
    }

    @Override
    public void check(Map<String, Object> offset) {
        look(stream -> stream.resumeAfter(ResumeTokens.fromBase64(String.valueOf(offset.get(TOKEN)))));
    }

    /** The engine does not notice that its stream has ended. A live one moves on every ten seconds, even when idle. */
    @Override
    public void watch(Map<String, Object> offset) {
        watchesAtRest = offset.equals(watched) ? watchesAtRest + 1 : 0;
        watched = offset;
        if (watchesAtRest >= 3) {
            check(offset);
        }
    }

    /** Opens a change stream for a moment, and returns where that stands. */
    private BsonDocument look(UnaryOperator<ChangeStreamIterable<Document>> from) {
        try (MongoClient client = new MongoDbConnectionContext(Configuration.from(config)).getMongoClient();
                var stream = from.apply(client.getDatabase(collection[0])
                                .getCollection(collection[1])
                                .watch())
                        .batchSize(1)
                        .maxAwaitTime(1, TimeUnit.MILLISECONDS)
                        .cursor()) {
            // A stream ends for good when its collection is dropped or renamed.
            var change = stream.tryNext();
            if (change != null && change.getOperationTypeString().matches("drop|rename|dropDatabase|invalidate")) {
                throw DatabaseLog.lostPlace("the collection " + settings.table() + " was dropped or renamed");
            }
            return requireNonNull(stream.getResumeToken());
        } catch (MongoException e) {
            throw explain(e);
        }
    }

    private OutboxException explain(MongoException error) {
        if (HISTORY_LOST.contains(error.getCode())) {
            return DatabaseLog.lostPlace("MongoDB's oplog no longer has it");
        }
        return new OutboxException(
                switch (error.getCode()) {
                    case UNAUTHORIZED ->
                        "Its user needs the actions find and changeStream on " + settings.table()
                                + ", which the role read has";
                    case NO_REPLICA_SET -> "MongoDB has change streams only as a replica set or a sharded cluster";
                    default -> "It cannot read from MongoDB; check " + settings.key("from") + ", .user and .password";
                },
                error);
    }

    @Override
    public OptionalLong lag(Map<String, Object> offset) {
        return OptionalLong.empty();
    }

    @Override
    public Map<String, Object> restartPoint(SourceRecord record, Map<String, Object> last) {
        return record.sourceOffset().get(TOKEN) instanceof String token ? Map.of(TOKEN, token) : last;
    }

    @Override
    public boolean isExact() {
        return true;
    }

    @Override
    public Function<String, @Nullable String> columns(Object inserted) {
        BsonDocument document = BsonDocument.parse((String) inserted);
        return name -> document.get(name) instanceof BsonString text ? text.getValue() : null;
    }
}
