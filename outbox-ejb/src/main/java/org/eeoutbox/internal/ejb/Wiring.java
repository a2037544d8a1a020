package org.eeoutbox.internal.ejb;

import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;
import org.eeoutbox.internal.access.Passwords;
import org.eeoutbox.internal.assembly.Scheduler;
import org.eeoutbox.internal.audit.AuditTrail;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.control.LaneActions;
import org.eeoutbox.internal.control.MissedEvents;
import org.eeoutbox.internal.control.Rewinds;
import org.eeoutbox.internal.erasure.Erasures;
import org.eeoutbox.internal.feed.Feed;
import org.eeoutbox.internal.feed.Tokens;
import org.eeoutbox.internal.inbox.InboxMarks;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.log.Log;
import org.eeoutbox.internal.node.Memory;
import org.eeoutbox.internal.parking.ParkedActions;
import org.eeoutbox.internal.parking.ParkedEvents;
import org.eeoutbox.internal.resend.Resends;
import org.eeoutbox.internal.scheduled.ScheduledEvents;
import org.eeoutbox.internal.search.EventDetails;
import org.eeoutbox.internal.search.EventSearch;
import org.eeoutbox.internal.status.Sampler;
import org.eeoutbox.internal.status.Statistics;
import org.eeoutbox.internal.status.StatusReporter;

/** Lets each bean inject the parts of the core that it uses, and no others. */
@Dependent
public class Wiring {
    @Inject
    private OutboxRuntime runtime;

    @Produces
    Settings settings() {
        return runtime.outbox().settings();
    }

    @Produces
    Database database() {
        return runtime.outbox().database();
    }

    @Produces
    Scheduler scheduler() {
        return runtime.outbox().scheduler();
    }

    @Produces
    StatusReporter status() {
        return runtime.outbox().status();
    }

    @Produces
    Sampler sampler() {
        return runtime.outbox().sampler();
    }

    @Produces
    Feed feed() {
        return runtime.outbox().feed();
    }

    @Produces
    Passwords passwords() {
        return runtime.outbox().passwords();
    }

    @Produces
    Memory requestMemory() {
        return runtime.outbox().requestMemory();
    }

    @Produces
    InboxMarks inboxMarks() {
        return new InboxMarks(database(), sampler()::duplicate);
    }

    @Produces
    Log log() {
        return new Log(database());
    }

    @Produces
    AuditTrail auditTrail() {
        return new AuditTrail(database());
    }

    @Produces
    Statistics statistics() {
        return new Statistics(database());
    }

    @Produces
    EventSearch eventSearch() {
        return new EventSearch(database());
    }

    @Produces
    EventDetails eventDetails() {
        return new EventDetails(database());
    }

    @Produces
    ParkedEvents parkedEvents() {
        return new ParkedEvents(database());
    }

    @Produces
    ParkedActions parkedActions() {
        return new ParkedActions(database());
    }

    @Produces
    LaneActions laneActions() {
        return new LaneActions(database());
    }

    @Produces
    Rewinds rewinds() {
        return new Rewinds(database());
    }

    @Produces
    MissedEvents missedEvents() {
        return new MissedEvents(database());
    }

    @Produces
    Resends resends() {
        return new Resends(database());
    }

    @Produces
    Tokens tokens() {
        return new Tokens(database());
    }

    @Produces
    Erasures erasures() {
        return new Erasures(database());
    }

    @Produces
    ScheduledEvents scheduledEvents() {
        return new ScheduledEvents(database());
    }
}
