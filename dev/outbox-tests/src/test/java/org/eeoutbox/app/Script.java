package org.eeoutbox.app;

import jakarta.annotation.Resource;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;
import org.eeoutbox.Event;
import org.eeoutbox.Inbox;
import org.eeoutbox.OutboxService;
import org.eeoutbox.internal.intake.Servers;

/** An application's EJB. It does what a test's script says, one step a line, and returns what the steps print. */
@Stateless
public class Script {
    @PersistenceContext
    private EntityManager entities;

    @Resource
    private TransactionSynchronizationRegistry transaction;

    @Resource
    private SessionContext context;

    @Inject
    private OutboxService outbox;

    @Inject
    private Inbox inbox;

    public record Note(String text) {}

    public List<String> inTransaction(List<String> steps) {
        var printed = new ArrayList<String>();
        steps.forEach(step -> run(step, printed));
        return printed;
    }

    @TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
    public List<String> outsideTransaction(List<String> steps) {
        return inTransaction(steps);
    }

    private void run(String step, List<String> printed) {
        String[] words = step.split(" ");
        String rest = step.substring(step.indexOf(' ') + 1);
        try {
            switch (words[0]) {
                case "publish" -> printed.add(outbox.publish(event(words)).toString());
                case "publish-at" -> outbox.publish(event(words).notBefore(Instant.parse(words[4])));
                case "publish-as" ->
                    printed.add(outbox.publish(
                                    event(words).id(UUID.fromString(words[4])).notBefore(Instant.parse(words[5])))
                            .toString());
                case "cancel" -> printed.add("" + outbox.cancel(UUID.fromString(rest)));
                case "publish-request" ->
                    outbox.publish(event(words)
                            .header("x-request-id", "r-1")
                            .header("event.version", 2)
                            .priority(7)
                            .expiresAt(Instant.parse(words[4]))
                            .replyTo("replies"));
                case "publish-all-kinds" -> publishAllKinds(words[1]);
                case "publish-at-completion" ->
                    atCompletion(Integer.parseInt(words[4]), () -> outbox.publish(event(words)));
                case "throw-at-completion" -> atCompletion(Integer.parseInt(rest), () -> run("throw", printed));
                case "count" -> printed.add("" + count(words[1], words[2], Integer.parseInt(words[3])));
                case "open" -> entities.persist(new Account(rest));
                case "credit" -> entities.find(Account.class, rest).credit();
                case "flush" -> entities.flush();
                case "sql" -> printed.addAll(sql(InitialContext.doLookup("jdbc/outbox"), rest));
                case "other-sql" -> sql(InitialContext.doLookup("jdbc/other"), rest);
                case "once" ->
                    printed.add(""
                            + inbox.once(
                                    words[1],
                                    words[2],
                                    () -> Stream.of(step.split(" > "))
                                            .skip(1)
                                            .forEach(effect -> run(effect, printed))));
                case "in-tenant" -> turnToTenant();
                case "signal" -> Signals.raise(rest);
                case "await" -> Signals.await(rest);
                case "sleep" -> Thread.sleep(Long.parseLong(rest));
                case "throw" -> throw new IllegalStateException("thrown by the script");
                case "error" -> throw new LinkageError("thrown by the script");
                case "catching" -> catching(rest, printed);
                case "in-span" -> Spans.runIn(words[1], () -> run(step.split(" ", 3)[2], printed));
                case "pause" -> OperatorSteps.pause(rest);
                case "status" -> OperatorSteps.status();
                default -> throw new IllegalArgumentException(words[0]);
            }
        } catch (InterruptedException | SQLException | NamingException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Event event(String[] words) {
        return Event.of(words[1], "Test").key(words[2]).payload(words[3]);
    }

    private void publishAllKinds(String topic) {
        outbox.publish(Event.of(topic, "Object")
                .key("鍵 😀 ")
                .tenant("acme")
                .payloadVersion(2)
                .correlationId("order-7")
                .header("text", "支払い 😀")
                .header("small", 1)
                .header("large", 1L)
                .header("real", 1.0)
                .header("flag", true)
                .payload(new Note("é 😀 \0")));
        outbox.publish(Event.of(topic, "Bytes").payload(new byte[] {0, -1}, "image/png"));
        outbox.publish(Event.of(topic, "Large").payload('"' + "x".repeat((4 << 20) - 2) + '"'));
    }

    /** Publishes the account's next numbers, so that its balance says how many events it has. */
    private int count(String topic, String id, int events) {
        Account account = entities.find(Account.class, id, LockModeType.PESSIMISTIC_WRITE);
        int balance = 0;
        for (int i = 0; i < events; i++) {
            balance = account.credit();
            outbox.publish(Event.of(topic, "Counted").key(id).payload(balance));
        }
        return balance;
    }

    /**
     * Turns the transaction's connection to a schema without the outbox's tables, until its events have been written.
     *
     * <p>The connection must not outlive this call. GlassFish would enlist it again at each later call of this instance,
     * whoever had it by then, and that thread's commit would keep what the call rolls back.
     */
    private void turnToTenant() throws SQLException, NamingException {
        String[] commands;
        try (Connection connection =
                InitialContext.<DataSource>doLookup("jdbc/outbox").getConnection()) {
            commands = Rows.turnAwayAndBack(connection);
            Rows.of(connection, commands[0]);
        }
        // Payara enlists a connection only in a call to an EJB, which Liberty refuses at completion.
        Script script = Servers.isLiberty() ? this : context.getBusinessObject(Script.class);
        atCompletion(3, () -> script.inTransaction(List.of("sql " + commands[1])));
    }

    /** Each round of registering puts the action behind all that was registered in the round before. */
    private void atCompletion(int rounds, Runnable action) {
        var called = new AtomicBoolean();
        transaction.registerInterposedSynchronization(new Synchronization() {
            @Override
            public void beforeCompletion() {
                // Payara calls again if the transaction turns into an XA one while it completes.
                if (called.getAndSet(true)) {
                    return;
                }
                if (rounds > 1) {
                    atCompletion(rounds - 1, action);
                } else {
                    action.run();
                }
            }

            @Override
            public void afterCompletion(int status) {}
        });
    }

    private void catching(String step, List<String> printed) {
        try {
            run(step, printed);
        } catch (RuntimeException | LinkageError e) {
            printed.add(e.getClass().getSimpleName() + ": " + e.getMessage());
        }
    }

    private static List<String> sql(DataSource source, String text) throws SQLException {
        try (Connection connection = source.getConnection()) {
            return Rows.of(connection, text);
        }
    }
}
