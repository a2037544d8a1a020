package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.eeoutbox.testing.TestApp;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class WarOnPayaraServerIT extends HostedContract {
    @BeforeAll
    void deploy() throws Exception {
        host = Host.payara();
        host.deploy(TestApp.war());
    }

    @AfterAll
    void undeploy() throws Exception {
        host.undeploy("shop.war");
    }

    @Override
    TestApp app() {
        return host.app("/shop");
    }

    @Test
    void aUnitWithoutOurClassDoesNotStart() throws Exception {
        WebArchive war = ShrinkWrap.create(WebArchive.class, "classless.war").merge(TestApp.war());
        war.delete("WEB-INF/classes/META-INF/persistence.xml");
        assertThatThrownBy(
                        () -> host.deploy(war.addAsResource(Archives.unit("jdbc/outbox"), "META-INF/persistence.xml")))
                .hasMessageContaining("failed");
        host.assertLogged("EE Outbox cannot start. Add <class>");
    }
}
