package org.eeoutbox.internal.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.eeoutbox.internal.config.Role;
import org.eeoutbox.internal.config.User;
import org.junit.jupiter.api.Test;

class PasswordsTest {
    private static final User ANN = new User("ann", "right", Set.of(Role.VIEWER), null);
    private static final Map<String, User> USERS =
            Map.of("ann", ANN, "bo", new User("bo", null, Set.of(Role.VIEWER), null));

    private long nanos = -1;
    private final Passwords passwords = new Passwords(name -> Optional.ofNullable(USERS.get(name)), () -> nanos);

    @Test
    void aUserWithoutAPasswordCannotLogIn() {
        assertThat(passwords.check("bo", "", "here")).isEqualTo(new Passwords.Wrong());
    }

    @Test
    void afterTenMistakesThereIsOneTryEachHalfMinuteWhateverSucceedsInBetween() {
        for (int i = 0; i < 10; i++) {
            assertThat(passwords.check("ann", "right", "here")).isEqualTo(new Passwords.Accepted(ANN));
            assertThat(passwords.check(" Ann", "guess", "here")).isEqualTo(new Passwords.Wrong());
        }
        assertThat(passwords.check("ann", "right", "here")).isInstanceOf(Passwords.Throttled.class);
        assertThat(passwords.check("ann", "right", "there")).isEqualTo(new Passwords.Accepted(ANN));
        nanos += Duration.ofSeconds(30).toNanos();
        assertThat(passwords.check("ann", "guess", "here")).isEqualTo(new Passwords.Wrong());
        assertThat(passwords.check("ann", "guess", "here")).isInstanceOf(Passwords.Throttled.class);
    }

    @Test
    void guessesFromManyAddressesAreBrakedButLeaveTheUsualOneOpen() {
        passwords.check("ann", "right", "home");
        IntStream.range(0, 100).forEach(i -> passwords.check("ann", "guess", "address " + i));
        assertThat(passwords.check("ann", "guess", "another")).isInstanceOf(Passwords.Throttled.class);
        assertThat(passwords.check("ann", "right", "home")).isEqualTo(new Passwords.Accepted(ANN));
    }
}
