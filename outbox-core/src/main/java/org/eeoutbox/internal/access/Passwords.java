package org.eeoutbox.internal.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Base64;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.eeoutbox.internal.config.User;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.rules.Text;
import org.jspecify.annotations.Nullable;

/** Checks the passwords of the users in the settings. An unknown name is treated as a wrong password is. */
public final class Passwords {
    public static final String CHALLENGE = "Basic realm=\"EE Outbox\", charset=\"UTF-8\"";

    private static final Logger LOG = System.getLogger(Passwords.class.getName());
    private static final int MAX_KNOWN = 10_000;

    private final Function<String, Optional<User>> users;
    private final LongSupplier nanos;
    private final LoginThrottle fromOneAddress = new LoginThrottle(10, Duration.ofSeconds(30));
    private final LoginThrottle fromAnywhere = new LoginThrottle(100, Duration.ofSeconds(10));
    /** Where each user has logged in from. Guessing from many other addresses does not lock them out there. */
    private final Set<String> known = new HashSet<>();

    public sealed interface Result {}

    public record Accepted(User user) implements Result {}

    public record Wrong() implements Result {}

    public record Throttled(long seconds) implements Result {}

    public Passwords(Function<String, Optional<User>> users, LongSupplier nanos) {
        this.users = users;
        this.nanos = nanos;
    }

    /** Checks an Authorization header. */
    public Result checkBasic(@Nullable String header, String address) {
        String[] parts = requireNonNullElse(header, "").strip().split("\\s+", 2);
        if (parts.length < 2 || !parts[0].equalsIgnoreCase("Basic")) {
            return new Wrong();
        }
        try {
            String[] login = new String(Base64.getDecoder().decode(parts[1]), UTF_8).split(":", 2);
            return check(login[0], login.length == 2 ? login[1] : "", address);
        } catch (IllegalArgumentException notBase64) {
            return new Wrong();
        }
    }

    // Synchronized, so that guesses made at once are all counted.
    public synchronized Result check(String typedName, String password, String address) {
        String name = Text.line(typedName.strip().toLowerCase(Locale.ROOT), EventRules.MAX_NAME_LENGTH);
        String origin = address + " " + name;
        long now = nanos.getAsLong();
        Duration delay = Collections.max(List.of(
                fromOneAddress.delay(origin, now),
                known.contains(origin) ? Duration.ZERO : fromAnywhere.delay(name, now)));
        if (!delay.isZero()) {
            return new Throttled(delay.toSeconds() + 1);
        }
        Optional<User> user = users.apply(name).filter(found -> matches(password, found.password()));
        if (user.isPresent()) {
            if (known.size() < MAX_KNOWN) {
                known.add(origin);
            }
            return new Accepted(user.get());
        }
        fromOneAddress.fail(origin, now);
        fromAnywhere.fail(name, now);
        if (!fromOneAddress.delay(origin, now).isZero()) {
            // Without the name, which may be a password in the wrong field.
            LOG.log(Level.WARNING, "Logins from " + Text.line(address, 100) + " keep failing, and are being slowed");
        }
        return new Wrong();
    }

    private static boolean matches(String given, @Nullable String expected) {
        return expected != null && MessageDigest.isEqual(given.getBytes(UTF_8), expected.getBytes(UTF_8));
    }
}
