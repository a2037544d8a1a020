package org.eeoutbox.internal.jdbc;

/**
 * A table's name and place, as the database spells them.
 *
 * @param product {@code PostgreSQL}, {@code MySQL} or {@code H2}
 * @param schema on MariaDB and MySQL, the database
 * @param inSql both, for a statement
 */
public record TableName(String product, String schema, String table, String inSql) {
    /** Whether an insert may give the column {@code size_bytes}. */
    public boolean takesSize() {
        return product.equals("PostgreSQL");
    }
}
