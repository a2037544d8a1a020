package org.eeoutbox.internal.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the secrets of a login and its URLs out of errors. Clients quote what they are given, and viewers see errors. */
public final class Secrets {
    private static final String HIDDEN = "…";
    private static final String SECRET_WORD =
            "pas+w|passphrase|\\bpass\\b|pwd|secret|token|credential|jaas|signature|(?:api|access|private)[-_.]?key";
    private static final Pattern SECRET_NAME = Pattern.compile("(?i)" + SECRET_WORD);

    /** A URL's login, the value of a parameter with a telling name, and a bearer token. The group is what stays. */
    private static final List<Pattern> SHAPES = Stream.of(
                    "(://)[^\\s/@]{0,200}:(?!\\d{1,5}[/?])\\S{0,500}(?=@)",
                    "(?i)((?:" + SECRET_WORD + ")[\\w.-]{0,40}=)(?:\"[^\"]*\"|[^\\s&]+)",
                    "(Bearer |\\beeo_)[\\w.~+/=-]{20,}")
            .map(Pattern::compile)
            .toList();

    private static final Pattern LOGIN = Pattern.compile("//[^:/]*:(.+)@");
    /** It only looks ahead, so that it also finds a parameter that a wrong separator has put into another's value. */
    private static final Pattern PARAMETER = Pattern.compile("[?&;,](?=([^?&;,=]+)=([^&]+))");
    /** What follows an {@code &} in a password that was not encoded. */
    private static final Pattern REST_OF_VALUE = Pattern.compile("&([^&=]+)(?=&|$)");

    private final List<Pattern> known = new ArrayList<>();

    public Secrets(@Nullable String password, @Nullable String... urls) {
        var values = new ArrayList<String>();
        var afterNames = new ArrayList<String>();
        var names = new ArrayList<String>();
        Stream.ofNullable(password).forEach(values::add);
        for (String url : Stream.of(urls).flatMap(Stream::ofNullable).toList()) {
            Stream.of(LOGIN, REST_OF_VALUE)
                    .flatMap(part -> part.matcher(url).results())
                    .forEach(found -> values.add(found.group(1)));
            Matcher parameter = PARAMETER.matcher(url);
            while (parameter.find()) {
                // A mistyped name does not tell that its value is a secret, so no value may follow its name.
                names.add(parameter.group(1));
                afterNames.add(parameter.group(2));
                if (isSecretName(parameter.group(1))) {
                    values.add(parameter.group(2));
                    values.add(parameter.group(2).replaceFirst("[;,)].*", ""));
                }
            }
        }
        if (!names.isEmpty()) {
            // A client may respell a value, so whatever follows the name goes too, up to a separator.
            known.add(Pattern.compile(
                    "(?i)(\\b(?:%s)=)(?:%s|)[^\\s&,;)}\\]]*".formatted(anyOf(lastParts(names)), anyOf(afterNames))));
        }
        if (values.stream().anyMatch(value -> !value.isBlank())) {
            // Only as a whole word, or a short password would show by the gaps that it leaves in other words.
            known.add(Pattern.compile("()(?<![\\p{L}\\p{N}])(?:%s)(?![\\p{L}\\p{N}])".formatted(anyOf(values))));
        }
    }

    /** Qpid JMS quotes a name without its prefix. */
    private static List<String> lastParts(List<String> names) {
        return names.stream().map(name -> name.replaceFirst(".*\\.(?=.)", "")).toList();
    }

    /** Each text as it was written and as a client decodes it, the longest first. */
    private static String anyOf(List<String> texts) {
        return texts.stream()
                .flatMap(text -> Stream.of(text, decoded(text), decoded(text.replace("+", "%2B"))))
                .map(String::strip)
                .filter(text -> !text.isEmpty())
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .map(Pattern::quote)
                .collect(Collectors.joining("|"));
    }

    private static String decoded(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return text;
        }
    }

    public static boolean isSecretName(String parameter) {
        return SECRET_NAME.matcher(parameter).find();
    }

    /** Hides what has the shape of a secret, in text whose secrets are not known. */
    public static String hideLikely(String text) {
        return hide(text, SHAPES);
    }

    private static String hide(String text, List<Pattern> patterns) {
        String hidden = text;
        for (Pattern pattern : patterns) {
            hidden = pattern.matcher(hidden).replaceAll("$1" + HIDDEN);
        }
        return hidden;
    }

    /** Calls a client that has been given these secrets, and throws its error without them. */
    public <T extends @Nullable Object> T hideIn(Callable<T> call) throws Exception {
        try {
            return call.call();
        } catch (Exception e) {
            throw Redaction.of(e, error -> error.getMessage() == null ? null : hide(error.getMessage(), known));
        }
    }
}
