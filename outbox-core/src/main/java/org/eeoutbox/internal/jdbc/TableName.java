package org.eeoutbox.internal.jdbc;

/**
 * A table's name and place, as the database spells them.
 *
 * @param product {@code PostgreSQL}, {@code MySQL} or {@code H2}
 * @param schema on MariaDB and MySQL, the database
 */
public record TableName(String product, String schema, String table) {}
