package org.eeoutbox.internal.relay;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.random.RandomGenerator;
import org.eeoutbox.internal.capture.Capture;
import org.eeoutbox.internal.config.ReceiverSettings;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.handler.Handlers;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.lane.Batches;
import org.eeoutbox.internal.lane.BrokerSender;
import org.eeoutbox.internal.lane.ConsumerDriver;
import org.eeoutbox.internal.lane.DestinationDriver;
import org.eeoutbox.internal.lane.DueQueries;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.LaneDriver;
import org.eeoutbox.internal.lane.LaneLeases;
import org.eeoutbox.internal.lane.Observer;
import org.eeoutbox.internal.lane.Pacing;
import org.eeoutbox.internal.lane.Routing;
import org.eeoutbox.internal.lane.Turn;
import org.eeoutbox.internal.lane.TurnRunner;
import org.eeoutbox.internal.log.Move;
import org.eeoutbox.internal.log.Restores;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.node.Memory;
import org.eeoutbox.internal.node.Troubles;
import org.eeoutbox.internal.receive.Receiver;
import org.eeoutbox.internal.receive.ReceiverRow;
import org.eeoutbox.internal.receive.SourceReader;
import org.eeoutbox.internal.receive.Sources;
import org.eeoutbox.internal.release.Presence;
import org.eeoutbox.internal.resend.ResendDriver;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.status.Duty;

/**
 * Builds one node's {@link Relay} from what the node has.
 *
 * @param threads runs each task at once on a thread of its own; the relay bounds their number
 */
public record RelayBuilder(
        Database database,
        Settings settings,
        Routing routing,
        Handlers handlers,
        Executor threads,
        Clock clock,
        RandomGenerator random,
        Troubles troubles,
        Observer observer) {
    public Relay build() {
        RelaySettings relay = settings.relay();
        var failures = new DutyFailures(troubles, relay.stall(), clock, random);
        var due = new DueQueries(database);
        var batches = new Batches(database);
        var leases = new LaneLeases(database, settings.node(), relay.lease(), clock);
        var context = new Turn.Context(leases, batches, relay, pacing(), new Memory(), threads, random, observer);
        var runner = new TurnRunner(due, drivers(), context);

        // The finder feeds the workers, and they ask for it again when a stall ends.
        var finder = new AtomicReference<Job>();
        Runnable findAgain = () -> requireNonNull(finder.get()).request();
        var workers = new WorkerPools(database, runner, relay.senders(), threads, clock, failures, findAgain);
        var presence = new Presence(database, settings, handlers, clock, random, workers::forgetLanes);
        var restores = new RestoreWatch(new Restores(database), presence::restore);
        var move = new Mover(
                new ClaimingMove(database, batches, settings, clock), workers, restores, threads, clock, observer);
        var mover = new Job(threads, failures, Duty.MOVE, move::move);
        var pending = new PendingPoller(new Move(database), mover, clock);
        var poller = new Job(threads, failures, Duty.DISPATCH, () -> restores.around(pending::look));
        var work = new WorkFinder(due, runner, workers, routing, restores, failures, mover, poller);
        Job finding = Job.once(threads, failures, Duty.DISPATCH, work::find);
        finder.set(finding);
        Job renewal = Job.once(threads, failures, Duty.NODES, () -> {
            presence.renew();
            leases.attend(workers.waiting());
        });

        List<Relay.SourceJob> sources = settings.sources().stream()
                .map(source -> source(source, workers, restores, failures))
                .toList();
        var jobs = new Relay.Jobs(renewal, finding, mover, poller);
        return new Relay(relay, presence, jobs, workers, sources, () -> handlers.watch(troubles), failures, clock);
    }

    private Pacing pacing() {
        return new Pacing(settings.relay(), random);
    }

    private Map<Lane.Kind, LaneDriver> drivers() {
        var rules = new EventRules(settings.maxPayloadBytes());
        var sender = new BrokerSender(settings.relay(), rules, routing, pacing(), threads, clock);
        return Map.of(
                Lane.Kind.DESTINATION, new DestinationDriver(sender, pacing(), observer),
                Lane.Kind.CONSUMER, new ConsumerDriver(database, handlers, rules, settings.relay(), pacing(), clock),
                Lane.Kind.RESEND, new ResendDriver(database, sender));
    }

    private Relay.SourceJob source(
            ReceiverSettings source, WorkerPools workers, RestoreWatch restores, DutyFailures failures) {
        var row = new ReceiverRow(
                database, source, settings.node(), settings.relay().lease());
        Capture capture = settings.captures().stream()
                .filter(wanted -> wanted.receiver().equals(source))
                .map(wanted -> new Capture(wanted, row, database, settings.relay(), clock))
                .findAny()
                .orElse(null);
        var listener = new Receiver.Listener(restores::checkIfDue, topics -> {
            if (capture == null) {
                workers.received(topics);
            } else {
                workers.published(topics, List.of(), threads);
            }
            observer.backlogChanged();
        });
        SourceReader.Opener opener = capture == null ? new Sources(row, settings, routing, clock) : capture;
        var receiver = new Receiver(row, opener, settings.relay(), threads, clock, pacing(), listener);
        var jobs = new ArrayList<>(
                List.of(new Job(threads, failures, Duty.RECEIVE, () -> restores.around(receiver::step))));
        if (capture != null) {
            jobs.add(Job.once(threads, failures, Duty.DISPATCH, capture::measure));
        }
        return new Relay.SourceJob(receiver, capture, jobs);
    }
}
