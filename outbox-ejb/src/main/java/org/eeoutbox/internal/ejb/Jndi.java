package org.eeoutbox.internal.ejb;

import java.util.Optional;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.Text;

/** Looks up what the application's own settings name. */
public final class Jndi {
    private Jndi() {}

    public static <T> Optional<T> find(Class<T> type, String name) {
        try {
            return Optional.of(require(type, name, ""));
        } catch (OutboxException e) {
            return Optional.empty();
        }
    }

    @SuppressWarnings("BanJNDI") // A stored route's name is checked to be a local one.
    static <T> T require(Class<T> type, String name, String fix) {
        try {
            return type.cast(InitialContext.doLookup(name));
        } catch (NamingException | ClassCastException e) {
            throw new OutboxException(
                    "There is no %s named %s; create it, or %s".formatted(type.getSimpleName(), Text.quote(name), fix),
                    e);
        }
    }
}
