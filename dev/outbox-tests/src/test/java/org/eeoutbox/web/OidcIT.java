package org.eeoutbox.web;

import java.io.IOException;
import org.eeoutbox.launcher.GlassFish;
import org.eeoutbox.launcher.PayaraMicro;
import org.eeoutbox.launcher.Server;
import org.eeoutbox.launcher.WildFly;
import org.eeoutbox.testing.Scratch;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** One class, so that the servers share a Keycloak. */
@Tag("slow")
class OidcIT {
    private static Keycloak keycloak;

    @BeforeAll
    static void startKeycloak() throws IOException {
        keycloak = new Keycloak();
    }

    @AfterAll
    static void stopKeycloak() throws IOException {
        keycloak.close();
    }

    @Nested
    class OnPayaraMicro extends OidcContract {
        @Override
        Keycloak keycloak() {
            return keycloak;
        }

        @Override
        Server newServer() {
            return new PayaraMicro(BUILD, Scratch.folder("oidc-micro"), Scratch.port());
        }
    }

    @Nested
    class OnWildFly extends OidcContract {
        @Override
        Keycloak keycloak() {
            return keycloak;
        }

        @Override
        Server newServer() {
            return new WildFly(BUILD, Scratch.folder("oidc-wildfly"), Scratch.port(), "standalone.xml", "");
        }
    }

    @Nested
    class OnGlassFish extends OidcContract {
        @Override
        Keycloak keycloak() {
            return keycloak;
        }

        @Override
        Server newServer() {
            return new GlassFish(BUILD, Scratch.folder("oidc-glassfish"), Scratch.port());
        }
    }
}
