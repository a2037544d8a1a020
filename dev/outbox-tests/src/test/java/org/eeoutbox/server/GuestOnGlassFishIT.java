package org.eeoutbox.server;

import org.eeoutbox.launcher.DomainServer;

class GuestOnGlassFishIT extends GuestOnDomainContract {
    @Override
    DomainServer newServer() {
        return Host.newGlassFish();
    }

    /** Its default data source is a Derby server, which is not running. */
    @Override
    void beforeDeploying(DomainServer server) throws Exception {
        String pool = "resources.jdbc-connection-pool.DerbyPool.";
        server.asadmin("set", pool + "datasource-classname=org.apache.derby.jdbc.EmbeddedDataSource");
    }
}
