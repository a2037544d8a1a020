package org.eeoutbox.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eeoutbox.OutboxException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {

    private static Settings read(String... pairs) {
        var properties = new HashMap<>(Map.of("outbox.broker.url", "tcp://localhost:61616"));
        for (int i = 0; i < pairs.length; i += 2) {
            properties.put(pairs[i], pairs[i + 1]);
        }
        return Settings.read(properties, "my shop");
    }

    @Test
    void usersHaveRolesAndTenantsHoweverTheyAreSpelt() {
        Settings settings = read(
                "OUTBOX_USER_ANN_PASSWORD",
                " x ",
                "OUTBOX_USER_ANN_ROLES",
                "Operator, outbox-reader;EDITOR",
                "OUTBOX_USER_ANN_TENANTS",
                "Acme Ltd , b,",
                "outbox.user.Bo.password",
                "y");
        assertThat(settings.user(" ANN"))
                .contains(new User(
                        "ann", " x ", Set.of(Role.OPERATOR, Role.READER, Role.EDITOR), Set.of("Acme Ltd", "b")));
        assertThat(settings.user("bo")).contains(new User("Bo", "y", Set.of(Role.VIEWER), null));
    }

    @Test
    void aMistakeInAUserNeverWidensAccess() {
        assertThatThrownBy(() -> read("outbox.user.ann.tenants", " ")).hasMessageContaining("names no tenant");
        assertThatThrownBy(() -> read("outbox.user.ann.tenant", "a"))
                .hasMessageContaining("did you mean outbox.user.<name>.tenants");
        assertThatThrownBy(() -> read("outbox.user.ann.roles", "root")).hasMessageContaining("viewer, reader");
        assertThatThrownBy(() -> read("outbox.admin.password", "a", "outbox.user.Admin.tenants", "a"))
                .hasMessageContaining("two users");
    }

    @ParameterizedTest
    @CsvSource({
        "outbox.user.ann-lee.password, outbox.user.ann.lee.roles, user.ann-lee, user.ann.lee",
        "outbox.user.ann-lee.password, OUTBOX_USER_ANNLEE_ROLES, user.ann-lee, user.annlee",
        "outbox.route.Orders.converter, outbox.route.orders.may-drop, route.Orders, route.orders",
        "outbox.transport.a-b.url, outbox.transport.ab.url, transport.a-b, transport.ab"
    })
    void namesThatWouldShareTheirSettingsAreRefusedAndBothAreNamed(
            String one, String other, String name, String otherName) {
        assertThatThrownBy(() -> read(one, "x", other, "x"))
                .hasMessageContainingAll(name + " ", otherName + " ", "would share their settings");
    }

    @Test
    void aVariableThatTheServerAlsoListsWithDotsIsNoSecondName() {
        Settings settings = read(
                "outbox.user.ann-lee.password",
                "x",
                "OUTBOX_USER_ANN_LEE_ROLES",
                "editor",
                "outbox.user.ann.lee.roles",
                "editor");
        assertThat(settings.users().values()).containsExactly(new User("ann-lee", "x", Set.of(Role.EDITOR), null));
    }

    @ParameterizedTest
    @CsvSource({
        "ANN_LEE, ann_lee",
        "ANN_LEE, Ann-Lee",
        "ANN_LEE, ann lee",
        "ANN_CORP_COM, ann@corp.com",
        "REN_, René",
        "RENE, René"
    })
    void aLimitThatAVariableSetsAppliesHoweverTheContainerSpellsTheName(String inVariable, String login) {
        Settings settings = read("OUTBOX_USER_" + inVariable + "_TENANTS", "acme");
        assertThat(settings.tenantsOf(login)).contains(Set.of("acme"));
        assertThat(settings.tenantsOf("bo")).isEmpty();
    }

    @Test
    void onlyTheBrokerHasToBeSet() {
        assertThat(read().relay().lease()).hasSeconds(10);
        assertThat(read().source()).isEqualTo("/my+shop");
        assertThat(read().users()).isEmpty();
        assertThatThrownBy(() -> Settings.read(Map.of(), "a")).hasMessageContaining("outbox.broker.url is not set");
    }

    @ParameterizedTest
    @ValueSource(strings = {"90s", " 90 S\r", "1.5m", "90000ms", "PT1M30S", "pt90s", "90 seconds"})
    void aTimeIsReadHoweverItIsWritten(String value) {
        assertThat(read("outbox.relay.lease", value).relay().lease()).hasSeconds(90);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "outbox.relay.batch-events",
                "OUTBOX_RELAY_BATCH_EVENTS",
                "outbox.relay.batchEvents",
                "Outbox.Relay.batch_events",
                "\uFEFFoutbox.relay.batch-events",
                "\u00EF\u00BB\u00BFoutbox.relay.batch-events"
            })
    void aKeyIsReadHoweverItIsWritten(String key) {
        assertThat(read(key, "7").relay().batchEvents()).isEqualTo(7);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "outbox.relay.leese | 20s | did you mean outbox.relay.lease?",
                "OUTBOX_DB_ULR | x | did you mean OUTBOX_DB_URL?",
                "OUTBOX_BROKER_ULR | x | did you mean outbox.broker.url?",
                "outbox.route.payments.destinaton | none | did you mean outbox.route.<name>.destination?",
                "outbox.relay.lease | 20 | outbox.relay.lease is \"20\": write a time from 3s to 1h, with its unit",
                "outbox.relay.lease | 6s | at least 2s longer than outbox.relay.send-timeout",
                "outbox.relay.enabled | nope | write true or false",
                "outbox.relay.senders | 0 | write a whole number from 1 to 16",
                "outbox.payload.max-size | 1 GiB | write a size from 1 KiB to 12 MiB",
                "outbox.retry.first-delay | 1h | must not be shorter",
                "outbox.source | my shop | without spaces",
                "outbox.broker.url | localhost | must be tcp://host:61616 for Artemis",
                "outbox.broker.url | one:9092, two:9092 | has no scheme; start it with kafka://",
                "outbox.broker.url | tcp://a:1 # production | put the comment on a line of its own",
                "outbox.relay.lease | 20s # slow network | put the comment on a line of its own",
                "outbox.user.ann.tenants | acme  #only | put the comment on a line of its own",
                "outbox.route.a.destination | queue:b // new | put the comment on a line of its own",
                "outbox.user.ann.tenants | \"acme\" | quotes count as part of a value",
                "outbox.user.ann.tenants | caf\u00c3\u00a9 | another encoding",
                "outbox.user.ren\u00c3\u00a9.tenants | acme | another encoding",
                "outbox.user.ren\ufffd.password | x | another encoding",
                "outbox.route.payments.destination | payments | jndi:<JNDI name> or none",
                "outbox.route.payments.destination | jndi:jms/Orders | only a jndi: broker can use",
                "outbox.route.payments.destination | jndi:ldap://host/a | write a JNDI name of this server's",
                "outbox.route.payments.transport | audit | outbox.transport.audit.url is not set",
                "outbox.route.payments.group-by | type | write none, or key followed by",
                "outbox.route.payments.topic | a b | The topic \"a b\" is not valid"
            })
    void aWrongSettingNamesItselfAndTheFix(String key, String value, String message) {
        assertThatThrownBy(() -> read(key, value))
                .isInstanceOf(OutboxException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "AMQP://u:hush@Host/v | amqp | amqp://Host/v",
                "amqp://u:hu@sh@h?heartbeat=5 | amqp | amqp://h",
                "amqp://u:hu?sh@h | amqp | amqp://…",
                "Kafka://a:1,b:2?ssl.key.password=hu,sh | kafka | kafka://a:1,b:2",
                "tcp://a:1&password=hush | tcp | tcp://a:1&password=…",
                "(tcp://a:1?password=h)u,sh,tcp://b:2)?password=hu,sh | tcp | (tcp://a:1,tcp://b:2)",
                "(tcp://a:1?password=hush,TCP://b:2) | tcp | (tcp://a:1,tcp://b:2)"
            })
    void aBrokerIsKnownByItsSchemeAndShownWithoutSecrets(String url, String scheme, String shown) {
        assertThat(read("outbox.broker.url", " " + url + "\n").brokers().get(Route.DEFAULT_TRANSPORT))
                .extracting(Broker::scheme, Broker::toString)
                .containsExactly(scheme, shown);
    }

    @ParameterizedTest
    @CsvSource({
        "outbox.oidc.issuer, https://c:hush@login",
        "outbox.oidc.console-url, https://h/?access_token=hush",
        "outbox.datasource, jdbc:postgresql://h/db?password=hush",
        "outbox.receive.r.from, https://h/v1/events?api_key=hush",
        "outbox.receive.r.from, https://u:hush/x@h/v1/events"
    })
    void aSecretInAnotherKindOfSettingIsRefusedAndNotQuoted(String key, String value) {
        assertThatThrownBy(() -> read(key, value)).hasMessageContaining(key).hasMessageNotContaining("hush");
    }

    @Test
    void allMistakesAreReportedAtOnceAndNoSecretIs() {
        assertThatThrownBy(() -> read("outbox.broker.url", "tcp://u:hush@h", "outbox.admin.pasword", "hush"))
                .hasMessageContainingAll("outbox.broker.url", "outbox.admin.password")
                .hasMessageNotContaining("hush");
        assertThat(read("outbox.broker.url", "tcp://h:1?password=hush", "outbox.admin.password", "hush")
                        .toString())
                .doesNotContain("hush");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "OUTBOX_HTTP_PORT",
                "OUTBOX_DATA_DIR",
                "OUTBOX_DB_URL",
                "OUTBOX_SERVICE_HOST",
                "OUTBOX_PORT",
                "OUTBOX_DB_PORT_5432_TCP_ADDR"
            })
    void variablesOfTheLauncherAndOfKubernetesAreNotMistakes(String name) {
        assertThat(read(name, "1")).isEqualTo(read());
    }

    @Test
    void routesAreReadFromKeysAndFromVariables() {
        Settings settings = read(
                "outbox.route.Orders.v1.destination", " Topic: all.orders ",
                "outbox.route.Orders.v1.group-by", "Key, Type, region",
                "OUTBOX_ROUTE_A_TOPIC", "audit-Log",
                "OUTBOX_ROUTE_A_TRANSPORT", "Far-Away",
                "OUTBOX_TRANSPORT_FAR_AWAY_URL", "TCP://localhost:1");
        assertThat(settings.routes())
                .isEqualTo(Map.of(
                        "Orders.v1",
                        List.of(new Route(
                                Route.Kind.TOPIC,
                                "all.orders",
                                "default",
                                null,
                                List.of("key", "type", "region"),
                                false)),
                        "audit-Log",
                        List.of(new Route(Route.Kind.QUEUE, "audit-Log", "faraway", null, List.of("key"), false))));
        assertThat(settings.brokers().get("faraway").url()).isEqualTo("tcp://localhost:1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jndi:java:app/jms/Orders",
                " JNDI : java:app/jms/Orders\r",
                "java:app/jms/Orders",
                "Queue: java:app/jms/Orders",
                "topic:jndi:java:app/jms/Orders"
            })
    void aDestinationsJndiNameIsReadHoweverItIsWritten(String value) {
        Route route = read("outbox.broker.url", "jndi:jms/factory", "outbox.route.t.destination", value)
                .routes()
                .get("t")
                .get(0);
        assertThat(Route.jndiName(route.destination())).contains("java:app/jms/Orders");
    }

    @Test
    void historyIsKeptForEverUnlessAnAgeIsGivenThatCannotBeMisread() {
        assertThat(read().history().removesAnything()).isFalse();
        assertThat(read("OUTBOX_HISTORY_KEEP", " 90 Days").history())
                .isEqualTo(new HistorySettings(Duration.ofDays(90), Duration.ofDays(90), null, null));
        assertThat(read("outbox.history.keep", "P7D", "outbox.history.keep-audit", "For ever")
                        .history()
                        .keepAudit())
                .isNull();
        assertThatThrownBy(() -> read("outbox.history.keep", "120M")).hasMessageContaining("minutes or months");
        assertThatThrownBy(() -> read("outbox.history.keep", "1d", "outbox.history.archive", "nowhere"))
                .hasMessageContaining("a folder that exists");
    }
}
