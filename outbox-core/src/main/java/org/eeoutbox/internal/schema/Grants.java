package org.eeoutbox.internal.schema;

import java.util.List;
import java.util.stream.Stream;

/** The rights that the scripts in {@code server-config/postgresql} grant, as "UPDATE ON outbox_lane". */
public final class Grants {
    public static final List<String> ALWAYS = Stream.of(
                    on("SELECT INSERT UPDATE DELETE", "pending lane held token node receiver type correction"),
                    on("SELECT INSERT UPDATE", "log consumer resend broker queue"),
                    on("SELECT INSERT DELETE", "passed resolved attempt sample trouble offer"),
                    on("SELECT INSERT", "inbox audit selector restore"),
                    on("SELECT UPDATE", "head history"),
                    on("SELECT", "purged"))
            .flatMap(List::stream)
            .toList();

    static final List<String> RETENTION = Stream.of(
                    on("DELETE", "log audit resend"), on("UPDATE DELETE", "inbox"), on("INSERT UPDATE", "purged"))
            .flatMap(List::stream)
            .toList();

    private Grants() {}

    private static List<String> on(String privileges, String tables) {
        return Stream.of(tables.split(" "))
                .flatMap(table -> Stream.of(privileges.split(" ")).map(privilege -> privilege + " ON outbox_" + table))
                .toList();
    }
}
