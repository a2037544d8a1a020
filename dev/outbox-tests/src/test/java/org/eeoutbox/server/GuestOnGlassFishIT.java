package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import org.eeoutbox.launcher.DomainServer;
import org.eeoutbox.team.OwnTelemetry;
import org.eeoutbox.testing.Http;
import org.junit.jupiter.api.Test;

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

    @Test
    void anApplicationsOwnSdkGetsTheSpansAndAPublishOutsideAnyTraceStartsOne() throws Exception {
        deploy(withoutEntities()
                .addClass(OwnTelemetry.class)
                .addAsLibraries(Archives.jars("opentelemetry-(api|context|common|sdk)-")));
        app.commit(topic + " k 1");
        eventually(() -> assertThat(Http.get(app.url() + "/spans").body().lines())
                .containsExactly("publish " + topic + " false", "send " + topic + " true"));
    }
}
