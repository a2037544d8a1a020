package org.eeoutbox.internal.web.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.feed.Feed;
import org.eeoutbox.internal.feed.Tokens;
import org.eeoutbox.internal.log.CloudEventJson;
import org.eeoutbox.internal.log.LogPage;
import org.eeoutbox.internal.node.Memory;
import org.eeoutbox.internal.web.Problem;
import org.eeoutbox.internal.wire.Wire;
import org.eeoutbox.status.Scope;
import org.jspecify.annotations.Nullable;

/** One request for a page. While it waits for events it holds neither a thread nor a connection to the database. */
final class Poll {
    private static final Logger LOG = System.getLogger(Poll.class.getName());

    /** The server's own limit, in case the watch never calls back. */
    private static final Duration GRACE = Duration.ofMinutes(2);

    private final Feed feed;
    private final Memory memory;
    private final HttpServletRequest request;
    private final HttpServletResponse response;
    private final @Nullable String token;
    private final Scope usersScope;
    private final String path;
    private final @Nullable String query;
    private final long startedAt = System.nanoTime();
    private Feed.@Nullable Cursor cursor;
    private @Nullable AsyncContext waiting;

    Poll(
            Feed feed,
            Memory memory,
            HttpServletRequest request,
            HttpServletResponse response,
            @Nullable String token,
            Scope usersScope) {
        this.feed = feed;
        this.memory = memory;
        this.request = request;
        this.response = response;
        this.token = token;
        this.usersScope = usersScope;
        path = request.getContextPath() + FeedServlet.PATH;
        query = request.getQueryString();
    }

    /** Answers, or leaves itself to be run again. */
    synchronized void run() {
        boolean answered = true;
        try {
            try (Memory.Share claim = memory.share()) {
                answered = attempt(claim);
            } catch (OutboxException e) {
                Problem.of(e).send(response);
            }
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "A reader of the feed has left", e);
        } catch (RuntimeException e) {
            LOG.log(Level.ERROR, "Reading the feed failed", e);
            response.setStatus(500);
        } finally {
            if (answered && waiting != null) {
                waiting.complete();
            }
        }
    }

    private boolean attempt(Memory.Share claim) throws IOException {
        // Checked after each wait too, so that a revoked token gets nothing more.
        Tokens.Holder holder = token == null ? null : feed.holder(token).orElse(null);
        if (token != null && holder == null) {
            response.setHeader("WWW-Authenticate", "Bearer error=\"invalid_token\"");
            new Problem(401, "The token is not known. It may have been revoked").send(response);
            return true;
        }
        FeedQuery asked = FeedQuery.of(query, holder == null ? usersScope : holder.scope());
        Feed.Cursor from = cursor == null ? asked.start(feed) : cursor;
        long given = cursor != null || asked.givesPosition() ? from.position() : 0;
        LogPage page = holder == null
                ? feed.read(asked.scope(), from, asked.limit(), claim)
                : feed.readAs(holder, given, asked.scope(), from, asked.limit(), claim);
        boolean empty = page.events().isEmpty();
        cursor = from.at(page.through());
        long deadline = startedAt + asked.timeout().toNanos();
        // A search that ended short of the head has done one request's work. One that withholds a correction waits for
        // more.
        boolean cutShort = page.through() > from.position() && page.through() < page.head();
        if (empty && !cutShort && System.nanoTime() - deadline < 0 && await(asked.scope(), page.head(), deadline)) {
            return false;
        }
        response.setContentType("application/cloudevents-batch+json");
        response.setHeader("Link", "<" + path + "?" + asked.next(page.through()) + ">; rel=\"next\"");
        response.setHeader("Outbox-Sequence", Wire.sequence(page.through()));
        response.setHeader("Outbox-Head", Wire.sequence(page.head()));
        var out = new BufferedWriter(new OutputStreamWriter(response.getOutputStream(), UTF_8));
        CloudEventJson.writeBatch(page.events(), out);
        out.flush();
        return true;
    }

    private boolean await(Scope scope, long head, long deadline) {
        if (waiting == null) {
            waiting = request.startAsync(request, response);
            waiting.setTimeout(GRACE.toMillis());
        }
        AsyncContext context = waiting;
        return feed.watch().await(scope, head, deadline, () -> context.start(this::run));
    }
}
