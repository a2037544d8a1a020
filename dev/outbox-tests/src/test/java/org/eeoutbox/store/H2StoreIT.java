package org.eeoutbox.store;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class H2StoreIT extends StoreContract {

    @Override
    Database newDatabase() {
        return database();
    }

    static Database database() {
        Database shipped = Database.h2(Scratch.folder("h2"));
        return new Database(shipped.url().replace("DB_CLOSE_DELAY=-1", "DB_CLOSE_DELAY=0"), "sa", "sa");
    }

    @Nested
    class ForReaders extends LogContract {
        @Override
        Database newDatabase() {
            return database();
        }
    }

    @Nested
    class WithRetention extends RetentionContract {
        @Override
        Database newDatabase() {
            return database();
        }
    }

    @Nested
    class ForOperators extends SupportContract {
        @Override
        Database newDatabase() {
            return database();
        }
    }

    @Test
    void aFileThatDelaysItsWritesIsRefused() {
        try (var unsafe =
                new Tables(new Database("jdbc:h2:file:" + Scratch.folder("h2").resolve("db"), "sa", ""))) {
            assertThatThrownBy(() -> Store.open(unsafe.pool(), true)).hasMessageContaining("add ;WRITE_DELAY=0");
        }
    }
}
