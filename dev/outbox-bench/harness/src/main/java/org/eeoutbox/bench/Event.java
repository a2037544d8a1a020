package org.eeoutbox.bench;

import java.util.Random;

/** An event with a payload of JSON. Within a key, events are committed in the order of their ids. */
public record Event(String queue, String key, String json) {
    private static final int MAX_BYTES = 1 << 20;
    private static final String PREFIX = "{\"id\":";
    private static final String FILLER = new Random(1)
            .ints(MAX_BYTES, 'a', 'z' + 1)
            .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
            .toString();

    /** How events are spread. Each topic has a queue of its name. */
    public record Shape(int keys, int topics, int bytes) {
        public static final Shape PLAIN = new Shape(1000, 1);

        public Shape(int keys, int topics) {
            this(keys, topics, 512);
        }

        public String queue(int id) {
            return topics == 1 ? Env.QUEUE : Env.QUEUE + id % topics;
        }

        public Event event(int id) {
            String key = "key-" + id % keys;
            var json = new StringBuilder(bytes)
                    .append(PREFIX)
                    .append(id)
                    .append(",\"key\":\"")
                    .append(key)
                    .append("\",\"data\":\"");
            return new Event(
                    queue(id),
                    key,
                    json.append(FILLER, 0, bytes - json.length() - 2)
                            .append("\"}")
                            .toString());
        }
    }

    static int idOf(String json) {
        return Integer.parseInt(json, PREFIX.length(), json.indexOf(','), 10);
    }
}
