package org.eeoutbox.server;

import org.eeoutbox.testing.MariaDb;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class MicroOnMariaDbIT extends MicroContract {
    @Deployment(testable = false)
    static WebArchive deployment() throws Exception {
        return prepare(MariaDb.shared().newDatabase(), resources -> resources);
    }

    @Override
    String epochSeconds(String column) {
        return "TIMESTAMPDIFF(SECOND, '1970-01-01', " + column + ")";
    }
}
