package org.eeoutbox.server;

import java.util.Map;
import org.eeoutbox.testing.MariaDb;

/** Hibernate, with MariaDB. */
class GuestOnWildFlyIT extends GuestContract {
    @Override
    Host start() throws Exception {
        return new Host(Host.newWildFly("standalone.xml", """
                xa-data-source add --name=xa --jndi-name=java:/jdbc/xa --driver-name=h2 --user-name=sa --password=sa \
                --xa-datasource-properties={URL=>"jdbc:h2:mem:xa;DB_CLOSE_DELAY=-1"}"""), MariaDb.shared().newDatabase(), Map.of(), HOSTILE);
    }
}
