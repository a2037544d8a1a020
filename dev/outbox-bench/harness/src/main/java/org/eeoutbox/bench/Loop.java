package org.eeoutbox.bench;

/** A thread that repeats a step until stopped. A failing step ends the JVM, so no figure hides an error. */
public final class Loop {

    public interface Step {
        void run() throws Exception;
    }

    private final Thread thread;
    private volatile boolean stopped;

    public Loop(Step step) {
        thread = new Thread(
                () -> {
                    try {
                        while (!stopped) {
                            step.run();
                        }
                    } catch (Exception e) {
                        fail(e);
                    }
                },
                "relay");
        thread.start();
    }

    static void fail(Exception error) {
        System.getLogger(Loop.class.getName()).log(System.Logger.Level.ERROR, "The contender has failed", error);
        System.exit(1);
    }

    public void stop() throws InterruptedException {
        stopped = true;
        thread.join();
    }
}
