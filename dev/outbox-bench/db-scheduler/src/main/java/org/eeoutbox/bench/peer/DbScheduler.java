package org.eeoutbox.bench.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerName;
import com.github.kagkarlsson.scheduler.task.helper.OneTimeTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;
import org.eeoutbox.bench.Contender;
import org.eeoutbox.bench.Env;
import org.eeoutbox.bench.Event;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionTemplate;

/** db-scheduler with lock-and-fetch polling: one one-time task per event. Unordered. */
public final class DbScheduler implements Contender {

    private final AtomicLong instanceIds = new AtomicLong();
    private final DataSource dataSource;
    private final TransactionTemplate transactions;
    private final OneTimeTask<byte[]> task;
    private final Scheduler scheduler;

    public DbScheduler(Env env) throws SQLException {
        // The columns the library needs, without the index that only task priorities use.
        env.execute("""
                CREATE TABLE scheduled_tasks (
                  task_name text NOT NULL, task_instance text NOT NULL, task_data bytea,
                  execution_time timestamptz NOT NULL, picked boolean NOT NULL, picked_by text,
                  last_success timestamptz, last_failure timestamptz, consecutive_failures int,
                  last_heartbeat timestamptz, version bigint NOT NULL, priority smallint,
                  PRIMARY KEY (task_name, task_instance));
                CREATE INDEX ON scheduled_tasks (execution_time);
                CREATE INDEX ON scheduled_tasks (last_heartbeat)""");
        dataSource = env.dataSource();
        transactions = new TransactionTemplate(new DataSourceTransactionManager(dataSource));
        task = Tasks.oneTime("to-jms", byte[].class).execute((instance, context) -> {
            String id = instance.getId();
            env.send(id.substring(id.indexOf(':') + 1), new String(instance.getData(), UTF_8));
        });
        // The proxy lets schedule() join the business transaction, as the library's Spring Boot starter does.
        scheduler = Scheduler.create(new TransactionAwareDataSourceProxy(dataSource), task)
                .schedulerName(new SchedulerName.Fixed("bench"))
                .threads(Env.WORKERS)
                .pollUsingLockAndFetch(4.0, 20.0) // the limits of the benchmark in its README
                .pollingInterval(Duration.ofMillis(Env.POLL_MS))
                .build();
        scheduler.pause();
        scheduler.start();
    }

    @Override
    public void publish(Event event) {
        transactions.executeWithoutResult(status -> {
            Env.insertOrder(DataSourceUtils.getConnection(dataSource), event);
            String id = instanceIds.incrementAndGet() + ":" + event.key();
            scheduler.scheduleIfNotExists(task.instance(id, event.json().getBytes(UTF_8)), Instant.now());
        });
    }

    @Override
    public void startRelay() {
        scheduler.resume();
        scheduler.triggerCheckForDueExecutions();
    }

    @Override
    public void stopRelay() {
        scheduler.pause();
    }
}
