package org.eeoutbox.internal.config;

import java.text.Normalizer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.internal.rules.Text;
import org.jspecify.annotations.Nullable;

/**
 * Someone who may use the console and the REST API.
 *
 * @param password null for a user whom the application logs in itself, and who is listed only to be limited to tenants
 * @param tenants null unless the user is limited to some
 */
public record User(
        String name,
        @Nullable String password,
        Set<Role> roles,
        @Nullable Set<String> tenants) {
    /** Returns the users by their names in lower case. */
    static Map<String, User> readAll(SettingsReader in) {
        var users = new HashMap<String, User>();
        in.secret("admin.password")
                .ifPresent(password -> users.put("admin", new User("admin", password, Set.of(Role.values()), null)));
        for (String group : in.groups(
                "user",
                "rename one, and give its login in outbox.user.<name>.name",
                "password",
                "roles",
                "tenants",
                "name")) {
            String prefix = "user." + group + ".";
            var user = new User(
                    in.find(prefix + "name", Values::name).orElse(group),
                    in.secret(prefix + "password").orElse(null),
                    in.get(prefix + "roles", "viewer", User::roles),
                    in.find(prefix + "tenants", User::list).orElse(null));
            if (user.name().contains(":")) {
                in.refuse("The name of outbox.user." + group + " has a colon, which Basic authentication cannot carry");
            } else if (users.putIfAbsent(fold(user.name()), user) != null) {
                in.refuse("There are two users named " + Text.quote(user.name()));
            } else if (user.tenants() == null && in.isGiven(prefix + "tenants")) {
                // A variable that expanded to nothing must not open everything.
                in.refuse("outbox." + prefix + "tenants names no tenant; name some, or remove it to allow all");
            }
        }
        return Map.copyOf(users);
    }

    static String fold(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }

    /** A variable's name spells every punctuation mark, and every letter outside ASCII, alike. */
    boolean mayMean(String login) {
        return SettingsReader.dotted(login.strip()).equals(name)
                || letters(login).equals(letters(name));
    }

    private static String letters(String name) {
        return Normalizer.normalize(fold(name), Normalizer.Form.NFD).replaceAll("[^\\p{L}\\p{N}]", "");
    }

    private static Set<Role> roles(String value) {
        try {
            return list(value.replaceAll("[\\s;]+", ",")).stream()
                    .map(role -> Role.valueOf(role.toUpperCase(Locale.ROOT).replaceFirst("^OUTBOX-", "")))
                    .collect(Collectors.toUnmodifiableSet());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "write some of viewer, reader, operator, editor and eraser, with commas", e);
        }
    }

    private static Set<String> list(String value) {
        Set<String> items = Stream.of(value.split(","))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .collect(Collectors.toUnmodifiableSet());
        if (items.isEmpty()) {
            throw new IllegalArgumentException("write one or more names, with commas");
        }
        return items;
    }

    /** Leaves out the password. */
    @Override
    public String toString() {
        return "User[" + name + "]";
    }
}
