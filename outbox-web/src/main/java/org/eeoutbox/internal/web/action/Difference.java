package org.eeoutbox.internal.web.action;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import jakarta.json.Json;
import jakarta.json.JsonArray;
import jakarta.json.JsonArrayBuilder;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.eeoutbox.internal.web.TextArea;

/** What a correction changes, word by word. Each piece is a pair of {@code same}, {@code del} or {@code ins} and its text. */
final class Difference {
    private static final Pattern WORD = Pattern.compile("(?sU)\\w+|.");
    private static final int CONTEXT = 120;
    /** The comparison is quadratic, so a longer stretch counts as replaced whole. */
    private static final int MAX_WORDS = 4000;

    private final JsonArrayBuilder pieces = Json.createArrayBuilder();

    private Difference() {}

    static JsonArray between(String oldText, String newText) {
        List<String> old = words(oldText);
        List<String> fresh = words(newText);
        int most = Math.min(old.size(), fresh.size());
        int start = 0;
        while (start < most && old.get(start).equals(fresh.get(start))) {
            start++;
        }
        int end = 0;
        while (start + end < most && old.get(old.size() - 1 - end).equals(fresh.get(fresh.size() - 1 - end))) {
            end++;
        }
        var difference = new Difference();
        difference.add("same", old.subList(0, start));
        difference.compare(old.subList(start, old.size() - end), fresh.subList(start, fresh.size() - end));
        difference.add("same", old.subList(old.size() - end, old.size()));
        return difference.pieces.build();
    }

    private static List<String> words(String text) {
        return WORD.matcher(new TextArea(text).shown())
                .results()
                .map(MatchResult::group)
                .toList();
    }

    private void compare(List<String> old, List<String> fresh) {
        if (old.size() + fresh.size() > MAX_WORDS) {
            add("del", old);
            add("ins", fresh);
            return;
        }
        int done = 0;
        for (AbstractDelta<String> delta : DiffUtils.diff(old, fresh).getDeltas()) {
            add("same", old.subList(done, delta.getSource().getPosition()));
            add("del", delta.getSource().getLines());
            add("ins", delta.getTarget().getLines());
            done = delta.getSource().getPosition() + delta.getSource().size();
        }
        add("same", old.subList(done, old.size()));
    }

    private void add(String kind, List<String> words) {
        boolean cut = kind.equals("same") && words.size() > CONTEXT;
        String text = cut
                ? String.join("", words.subList(0, CONTEXT / 2)) + "\n⋮\n"
                        + String.join("", words.subList(words.size() - CONTEXT / 2, words.size()))
                : String.join("", words);
        if (!text.isEmpty()) {
            pieces.add(Json.createArrayBuilder().add(kind).add(text));
        }
    }
}
