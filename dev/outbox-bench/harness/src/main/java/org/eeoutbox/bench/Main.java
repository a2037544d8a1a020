package org.eeoutbox.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;

/** Runs one contender. Arguments: its class, the JDBC URL and the broker's. It answers each line "workload size" with a result. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        try {
            var pool = new HikariDataSource();
            pool.setJdbcUrl(args[1]);
            // Nobody waits for a connection.
            pool.setMaximumPoolSize(Workloads.PRODUCERS + Env.WORKERS + 4);
            var env = new Env(pool, args[2]);
            Contender contender = Class.forName(args[0])
                    .asSubclass(Contender.class)
                    .getConstructor(Env.class)
                    .newInstance(env);
            var workloads = new Workloads(env, contender, Thread::new);
            var in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            var out = new PrintStream(System.out, true, UTF_8);
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                String[] words = line.split(" ", 2);
                out.println(workloads.run(words[0], Integer.parseInt(words[1])).line());
            }
            contender.startRelay();
            System.exit(0);
        } catch (Exception e) {
            Loop.fail(e);
        }
    }
}
