package org.eeoutbox.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
    private static Throwable thrown(String url, Exception error) {
        return catchThrowable(() -> new Secrets("hush", url).hideIn(() -> {
            throw error;
        }));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x://h                        | login hush refused, hushed | login … refused, hushed
            x://u:a%2Fb@h                | a%2Fb is a/b               | … is …
            x://h?t.keyPassword=a,b&n=1  | bad a,b at 127.0.0.1       | bad … at 127.0.0.1
            x://h?t.keyPsw=a%20b&n=1     | unused {keyPsw=a b}        | unused {keyPsw=…}
            x://h?n=1;secret=abc;m=2     | 1;secret=abc is no number  | 1;secret=… is no number
            x://h?password=ab&cd         | unknown option cd          | unknown option …
            """)
    void aKnownSecretIsHiddenHoweverAClientQuotesIt(String url, String message, String shown) {
        assertThat(thrown(url, new IOException(message))).hasMessage("IOException: " + shown);
    }

    @Test
    void allThatHangsOnAnErrorLosesTheSecretAndKeepsItsKind() {
        var sql = new SQLTransientConnectionException("as hush", "08001", 7);
        sql.setNextException(new SQLException("next hush"));
        var error = new IOException("failed", sql);
        error.addSuppressed(new IOException("closing hush"));
        sql.initCause(error);

        Throwable hidden = thrown("x://h", error);

        assertThat(hidden.getStackTrace()).isEqualTo(error.getStackTrace());
        assertThat(hidden.getSuppressed()[0])
                .hasMessage("IOException: closing …")
                .hasNoCause();
        assertThat(hidden.getCause()).isInstanceOfSatisfying(SQLTransientConnectionException.class, copy -> {
            assertThat(copy.getMessage() + copy.getSQLState() + copy.getErrorCode())
                    .isEqualTo("as …080017");
            assertThat(copy.getNextException().getMessage()).isEqualTo("next …");
            assertThat(copy.getCause()).isNull();
        });
    }

    @Test
    void anErrorWithoutASecretStaysAsItIs() {
        var error = new IOException("Connection refused: 127.0.0.1:5672");
        assertThat(thrown("x://h?retries=1", error)).isSameAs(error);
    }
}
