package org.eeoutbox.bench;

import java.util.Random;

/** An event with 512 bytes of JSON. Within a key, events are committed in the order of their ids. */
public record Event(String queue, String key, String json) {
    private static final int SIZE = 512;
    private static final String PREFIX = "{\"id\":";
    private static final String FILLER = new Random(1)
            .ints(SIZE, 'a', 'z' + 1)
            .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
            .toString();

    /** How events are spread. Each topic has a queue of its name. */
    public record Shape(int keys, int topics) {
        public static final Shape PLAIN = new Shape(1000, 1);

        public String queue(int id) {
            return topics == 1 ? Env.QUEUE : Env.QUEUE + id % topics;
        }

        public Event event(int id) {
            String key = "key-" + id % keys;
            var json = new StringBuilder(SIZE)
                    .append(PREFIX)
                    .append(id)
                    .append(",\"key\":\"")
                    .append(key)
                    .append("\",\"data\":\"");
            return new Event(
                    queue(id),
                    key,
                    json.append(FILLER, 0, SIZE - json.length() - 2)
                            .append("\"}")
                            .toString());
        }
    }

    static int idOf(String json) {
        return Integer.parseInt(json, PREFIX.length(), json.indexOf(','), 10);
    }
}
