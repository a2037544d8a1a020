package org.eeoutbox.consumers;

import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.MariaDb;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class HandlersOnMariaDbIT extends HandlerContract {
    @Override
    Database newDatabase() {
        return MariaDb.shared().newDatabase();
    }
}
