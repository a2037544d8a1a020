package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.Scratch;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The outbox needs no XA, but its caller may use it. */
@Tag("slow")
class MicroWithXaIT extends MicroContract {

    @Deployment(testable = false)
    static WebArchive deployment() throws Exception {
        String other = """
                <jdbc-connection-pool name="other" res-type="javax.sql.XADataSource" datasource-classname="org.h2.jdbcx.JdbcDataSource">
                  <property name="URL" value="jdbc:h2:mem:other"/>
                </jdbc-connection-pool>
                <jdbc-resource jndi-name="jdbc/other" pool-name="other"/>
                </resources>""";
        return prepare(
                Database.h2(Scratch.folder("h2")),
                resources -> resources
                        .replace("javax.sql.DataSource", "javax.sql.XADataSource")
                        .replace("</resources>", other));
    }

    @Test
    void atomicAnEventCommitsAndRollsBackWithASecondResource() {
        app.run("other-sql CREATE TABLE other (n INTEGER PRIMARY KEY)");
        assertThatThrownBy(() -> app.commit(publish(1), "other-sql INSERT INTO other VALUES (1)", "throw"))
                .hasMessageContaining("thrown");
        app.commit(publish(2), credit(), "other-sql INSERT INTO other VALUES (1)");
        queue.expect(2);
        assertThatThrownBy(() -> app.run("other-sql INSERT INTO other VALUES (1)"))
                .hasMessageContaining("23505");
    }
}
