package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

/** What an application that has the library in its own archive can also rely on. */
abstract class LibraryContract extends ServerContract {

    /** The inbox starts the transaction. */
    @Override
    List<String> alone(String step) {
        return app.run(step);
    }

    @Test
    void theOperatorsBeansRefuseACallerWithoutARole() {
        assertThatThrownBy(() -> app.run("pause " + topic)).hasMessageContaining("EJBAccessException");
        assertThatThrownBy(() -> app.run("status")).hasMessageContaining("EJBAccessException");
        app.commit(publish(1));
        queue.expect(1);
    }
}
