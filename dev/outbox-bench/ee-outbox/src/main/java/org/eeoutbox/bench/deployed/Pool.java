package org.eeoutbox.bench.deployed;

import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;

/** Payara and WildFly agree on the pool's name in a lookup, but not in {@code @Resource}. */
final class Pool {
    private Pool() {}

    @SuppressWarnings("BanJNDI") // The name is a constant.
    static DataSource find() {
        try {
            return InitialContext.doLookup("jdbc/outbox");
        } catch (NamingException e) {
            throw new IllegalStateException(e);
        }
    }
}
