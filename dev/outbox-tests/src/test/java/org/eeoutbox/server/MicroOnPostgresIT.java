package org.eeoutbox.server;

import org.eeoutbox.testing.Postgres;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.shrinkwrap.api.spec.WebArchive;

class MicroOnPostgresIT extends MicroContract {

    @Deployment(testable = false)
    static WebArchive deployment() throws Exception {
        // As on an application's own pool, where the driver's errors quote rows.
        return prepare(
                Postgres.shared().newDatabase(),
                resources -> resources.replaceAll("<property name=\"logServerErrorDetail\"[^>]*>", ""));
    }
}
