package org.eeoutbox.consumers;

import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.Scratch;

class ReleasesOnH2IT extends ReleaseContract {
    @Override
    Database newDatabase() {
        return Database.h2(Scratch.folder("h2"));
    }
}
