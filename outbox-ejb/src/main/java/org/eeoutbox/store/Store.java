package org.eeoutbox.store;

import javax.sql.DataSource;
import org.eeoutbox.OutboxException;
import org.jspecify.annotations.Nullable;

/** The outbox's tables in one database. */
public final class Store {
    private final Database database;
    private final Schema schema;
    private final Lanes lanes;
    private final Batches batches;
    private final Backlog backlog;

    private Store(Database database) {
        this.database = database;
        schema = new Schema(database);
        lanes = new Lanes(database);
        batches = new Batches(database);
        backlog = new Backlog(database);
    }

    /**
     * Checks the database and its schema, which it brings up to date if it may. Call it outside any transaction.
     *
     * @param schema where the tables are; null to look where the connections do
     * @throws OutboxException if the database is unreachable, unsupported or unsafely set up
     */
    public static Store open(DataSource dataSource, @Nullable String schema, boolean mayMigrate) {
        var store = new Store(Database.inspect(dataSource, schema));
        store.schema.prepare(mayMigrate);
        return store;
    }

    public static Store open(DataSource dataSource, boolean mayMigrate) {
        return open(dataSource, null, mayMigrate);
    }

    /** As {@link #open}, but does not look at the schema's version. */
    public static Store attach(DataSource dataSource) {
        return new Store(Database.inspect(dataSource, null));
    }

    /** The schema that has the outbox's tables. */
    public String schemaName() {
        return database.schema();
    }

    /** The table that publishers insert into. */
    public TableName pendingTable() {
        return database.autoCommit(sql -> new TableName(
                database.dialect().product(),
                database.schema(),
                sql.metaData().storesUpperCaseIdentifiers() ? "OUTBOX_PENDING" : "outbox_pending"));
    }

    /** Whether the database answers and has the schema that this release needs. */
    public boolean isReady() {
        return schema.isCurrent();
    }

    /** Moves due events from the pending table to the log. */
    public Moved move(int maxEvents, long maxBytes) {
        return database.dialect().move(database, maxEvents, maxBytes);
    }

    public Lanes lanes() {
        return lanes;
    }

    public Batches batches() {
        return batches;
    }

    public BrokersInUse brokers() {
        return new BrokersInUse(database);
    }

    public Routes routes() {
        return new Routes(database);
    }

    public Actions actions() {
        return new Actions(database);
    }

    public TopicActions topics() {
        return new TopicActions(database);
    }

    public ParkedEvents parked() {
        return new ParkedEvents(database);
    }

    public EventSearch search() {
        return new EventSearch(database);
    }

    public EventDetails details() {
        return new EventDetails(database);
    }

    public AuditTrail audit() {
        return new AuditTrail(database);
    }

    public Statistics statistics() {
        return new Statistics(database);
    }

    public Connections connections() {
        return new Connections(database);
    }

    public Backlog backlog() {
        return backlog;
    }

    public TroubleRows troubles() {
        return new TroubleRows(database);
    }

    public Restores restores() {
        return new Restores(database);
    }

    public Selectors selectors() {
        return new Selectors(database);
    }

    public AppliedEvents applied() {
        return new AppliedEvents(database);
    }

    public Log log() {
        return new Log(database);
    }

    public Tokens tokens() {
        return new Tokens(database);
    }

    public Erasures erasures() {
        return new Erasures(database);
    }

    public Resends resends() {
        return new Resends(database);
    }

    public Upkeep upkeep() {
        return new Upkeep(database);
    }

    /** Its steps are smaller after failures in a row. */
    public Purge purge(int failures) {
        return new Purge(database, failures);
    }

    public Partitions partitions() {
        return new Partitions(database);
    }

    public ResendTurns resendTurns() {
        return new ResendTurns(database);
    }
}
