package org.eeoutbox.internal.ejb.jms;

import io.netty.channel.SingleThreadEventLoop;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.util.concurrent.EventExecutor;
import java.util.ArrayList;
import org.apache.activemq.artemis.core.remoting.impl.netty.SharedEventLoopGroup;

/**
 * The Artemis client's shared I/O threads.
 *
 * <p>Left alone they outlive an undeployment: the client ends them only ten seconds after their last use, when it can no
 * longer load the classes for that, and never once a connection has failed.
 */
final class ArtemisThreads {
    private static final long WAIT_MILLIS = 500;

    private ArtemisThreads() {}

    /** Ends them now, unless someone else has a connection on them. */
    @SuppressWarnings("FutureReturnValueIgnored")
    static void endIfUnused() {
        SharedEventLoopGroup group = SharedEventLoopGroup.getInstance(threads -> new NioEventLoopGroup(1, threads));
        var loops = new ArrayList<EventExecutor>();
        group.forEach(loops::add);
        if (loops.stream().allMatch(ArtemisThreads::isUnused)) {
            SharedEventLoopGroup.forceShutdown();
            loops.forEach(loop -> loop.terminationFuture().awaitUninterruptibly(WAIT_MILLIS));
        } else {
            // Only gives back the reference that was taken above.
            group.shutdownGracefully();
        }
    }

    // Asked on the loop's own thread, and so after the connections that it is still closing.
    private static boolean isUnused(EventExecutor loop) {
        var channels = loop.submit(((SingleThreadEventLoop) loop)::registeredChannels);
        return channels.awaitUninterruptibly(WAIT_MILLIS) && Integer.valueOf(0).equals(channels.getNow());
    }
}
