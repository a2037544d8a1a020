package org.eeoutbox.server;

import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.Scratch;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.shrinkwrap.api.spec.WebArchive;

class MicroOnH2IT extends MicroContract {

    @Deployment(testable = false)
    static WebArchive deployment() throws Exception {
        return prepare(Database.h2(Scratch.folder("h2")), resources -> resources);
    }
}
