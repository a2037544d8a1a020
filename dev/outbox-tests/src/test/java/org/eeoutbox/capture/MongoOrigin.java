package org.eeoutbox.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.bson.Document;
import org.bson.types.ObjectId;
import org.eeoutbox.testing.Daemon;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Shared;

/** A collection on a real MongoDB, a replica set of one. */
final class MongoOrigin implements TailedOrigin {
    private static final Shared<String> SERVER = new Shared<>(MongoOrigin::startReplicaSet);

    private final String type = Scratch.name("Order");
    private final MongoClient client = MongoClients.create(SERVER.get());
    private final String name = Scratch.name("db") + ".outboxevent";
    final MongoCollection<Document> collection =
            client.getDatabase(name.split("\\.")[0]).getCollection("outboxevent");

    MongoOrigin() {
        client.getDatabase(name.split("\\.")[0]).createCollection("outboxevent");
    }

    /** Returns the URL of a new server. */
    static String start(String... options) {
        String program = System.getenv("MONGOD");
        assertThat(program)
                .as("MONGOD names MongoDB's server program; see docs/testing.md")
                .isNotBlank();
        Path folder = Scratch.folder("mongodb");
        int port = Scratch.port();
        var command = new ArrayList<>(List.of(
                program,
                "--dbpath=" + folder,
                "--bind_ip=127.0.0.1",
                "--port=" + port,
                "--nounixsocket",
                "--wiredTigerCacheSizeGB=0.5",
                "--setParameter=diagnosticDataCollectionEnabled=false"));
        command.addAll(List.of(options));
        new Daemon(folder.resolve("server.log"), Map.of(), command).stopLater().await("Waiting for connections");
        return "mongodb://127.0.0.1:" + port + "/";
    }

    private static String startReplicaSet() {
        String url = start("--replSet=tests", "--setParameter=transactionLifetimeLimitSeconds=300");
        try (MongoClient direct = MongoClients.create(url + "?directConnection=true")) {
            direct.getDatabase("admin")
                    .runCommand(Document.parse("{replSetInitiate: {_id: 'tests', members: [{_id: 0, host: '%s'}]}}"
                            .formatted(URI.create(url).getAuthority())));
            eventually(() -> assertThat(direct.getDatabase("admin")
                            .runCommand(new Document("hello", 1))
                            .getBoolean("isWritablePrimary"))
                    .isTrue());
        }
        return url;
    }

    @Override
    public String aggregateType() {
        return type;
    }

    @Override
    public Map<String, String> settings() {
        return Map.of("from", SERVER.get() + name + "?replicaSet=tests");
    }

    private static Document event(Object id, String aggregateType, String key, String payload) {
        return new Document("_id", id)
                .append("aggregatetype", aggregateType)
                .append("aggregateid", key)
                .append("type", "OrderPlaced")
                .append("payload", payload)
                .append("region", null)
                .append("attempt", 7);
    }

    @Override
    public void write(int from, int to) {
        try (ClientSession session = client.startSession()) {
            session.withTransaction(() -> collection.insertMany(
                    session,
                    IntStream.rangeClosed(from, to)
                            .mapToObj(n -> event(new ObjectId(), type, "" + n % 100, "" + n))
                            .toList()));
        }
    }

    @Override
    public Open begin(String id, String aggregateType, String key, String payload) {
        ClientSession session = client.startSession();
        session.startTransaction();
        collection.insertOne(session, event(id, aggregateType, key, payload));
        collection.deleteOne(session, new Document("_id", id));
        return commit -> {
            try (session) {
                if (commit) {
                    session.commitTransaction();
                }
            }
        };
    }

    @Override
    public void dropHistory() {
        collection.drop();
    }

    @Override
    public Map<String, String> connector() {
        return Map.of(
                "connector.class",
                "io.debezium.connector.mongodb.MongoDbConnector",
                "mongodb.connection.string",
                SERVER.get() + "?replicaSet=tests",
                "collection.include.list",
                name,
                "transforms.outbox.type",
                "io.debezium.connector.mongodb.transforms.outbox.MongoEventRouter");
    }

    @Override
    public void close() {
        client.close();
    }
}
