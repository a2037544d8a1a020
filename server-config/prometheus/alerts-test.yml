# promtool test rules alerts-test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: a stall that lasts is one alert for all nodes, and is not also falling behind
    interval: 1m
    input_series:
      - {series: 'outbox_topic_stalled{job="o", instance="a", topic="t"}', values: 1 0 1x20 0x5}
      - {series: 'outbox_topic_stalled{job="o", instance="b", topic="t"}', values: 1 0 1x20 0x5}
      - {series: 'outbox_topic_paused{job="o", instance="a", topic="t"}', values: 0x28}
      - {series: 'outbox_oldest_waiting_seconds{job="o", instance="a", topic="t"}', values: 0+60x22 0x5}
    alert_rule_test:
      - {eval_time: 3m, alertname: OutboxTopicStalled}
      - eval_time: 4m
        alertname: OutboxTopicStalled
        exp_alerts:
          - exp_labels: {job: o, topic: t, severity: critical}
            exp_annotations: {summary: Topic t cannot reach its destination, runbook: docs/runbook.md#outboxtopicstalled}
      - {eval_time: 20m, alertname: OutboxFallingBehind}
      - {eval_time: 24m, alertname: OutboxTopicStalled}

  - name: a trouble that one node knows of is one alert, which is critical if events wait
    interval: 1m
    input_series:
      - {series: 'outbox_trouble{job="o", instance="a", duty="move"}', values: 0 1x9 0}
      - {series: 'outbox_trouble{job="o", instance="b", duty="move"}', values: 0x11}
      - {series: 'outbox_trouble{job="o", instance="a", duty="retention"}', values: 0 1x10}
    alert_rule_test:
      - {eval_time: 1m, alertname: OutboxNotMoving}
      - eval_time: 7m
        alertname: OutboxNotMoving
        exp_alerts:
          - exp_labels: {job: o, duty: move, severity: critical}
            exp_annotations: {summary: "Events wait, since the duty move is failing or overdue", runbook: docs/runbook.md#outboxnotmoving}
      - eval_time: 7m
        alertname: OutboxDutyFailing
        exp_alerts:
          - exp_labels: {job: o, duty: retention, severity: warning}
            exp_annotations: {summary: The duty retention is failing or overdue, runbook: docs/runbook.md#outboxdutyfailing}
      - {eval_time: 11m, alertname: OutboxNotMoving}

  - name: parked events alert, and held ones alone do not
    interval: 1m
    input_series:
      - {series: 'outbox_events{job="o", instance="a", topic="t", state="parked"}', values: 0 3x5}
      - {series: 'outbox_events{job="o", instance="b", topic="t", state="parked"}', values: 0 3x5}
      - {series: 'outbox_events{job="o", instance="a", topic="u", state="held"}', values: 9x6}
    alert_rule_test:
      - eval_time: 2m
        alertname: OutboxEventsParked
        exp_alerts:
          - exp_labels: {job: o, topic: t, severity: critical}
            exp_annotations: {summary: Topic t has 3 parked, runbook: docs/runbook.md#outboxeventsparked}

  - name: old events alert soon, but on a paused topic only after an hour
    interval: 1m
    input_series:
      - {series: 'outbox_oldest_waiting_seconds{job="o", topic="late"}', values: 0+60x70}
      - {series: 'outbox_topic_stalled{job="o", topic="late"}', values: 0x70}
      - {series: 'outbox_topic_paused{job="o", topic="late"}', values: 0x70}
      - {series: 'outbox_oldest_waiting_seconds{job="o", topic="paused"}', values: 0+60x70}
      - {series: 'outbox_topic_stalled{job="o", topic="paused"}', values: 0x70}
      - {series: 'outbox_topic_paused{job="o", topic="paused"}', values: 1x70}
    alert_rule_test:
      - {eval_time: 10m, alertname: OutboxFallingBehind}
      - eval_time: 11m
        alertname: OutboxFallingBehind
        exp_alerts:
          - exp_labels: {job: o, topic: late, severity: critical}
            exp_annotations: {summary: Events of topic late have waited for 11m 0s, runbook: docs/runbook.md#outboxfallingbehind}
      - {eval_time: 60m, alertname: OutboxTopicLeftPaused}
      - eval_time: 61m
        alertname: OutboxTopicLeftPaused
        exp_alerts:
          - exp_labels: {job: o, topic: paused, severity: warning}
            exp_annotations:
              summary: Topic paused is paused, and its events have waited for over an hour
              runbook: docs/runbook.md#outboxtopicleftpaused

  - name: a node loses its database and its timer, and then goes silent
    interval: 1m
    input_series:
      - {series: 'outbox_database_up{instance="a"}', values: 1 0 0 0 stale}
      - {series: 'outbox_last_tick_age_seconds{instance="a"}', values: 1 61 121 181 stale}
    alert_rule_test:
      - eval_time: 2m
        alertname: OutboxDatabaseDown
        exp_alerts:
          - exp_labels: {instance: a, severity: critical}
            exp_annotations: {summary: a cannot reach its database, runbook: docs/runbook.md#outboxdatabasedown}
      - eval_time: 2m
        alertname: OutboxRelayNotTicking
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations: {summary: The timer of a has stopped, runbook: docs/runbook.md#outboxrelaynotticking}
      - {eval_time: 5m, alertname: OutboxMetricsMissing}
      - eval_time: 6m
        alertname: OutboxMetricsMissing
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: No node reports the outbox's metrics, runbook: docs/runbook.md#outboxmetricsmissing}

  - name: each consumer has alerts of its own, and one that is stalled or just paused is not also behind
    interval: 1m
    input_series:
      - {series: 'outbox_consumer_stalled{job="o", topic="t", consumer="down"}', values: 1x20}
      - {series: 'outbox_consumer_paused{job="o", topic="t", consumer="down"}', values: 0x20}
      - {series: 'outbox_consumer_lag_seconds{job="o", topic="t", consumer="down"}', values: 0+60x20}
      - {series: 'outbox_consumer_stalled{job="o", topic="t", consumer="slow"}', values: 0x20}
      - {series: 'outbox_consumer_paused{job="o", topic="t", consumer="slow"}', values: 0x20}
      - {series: 'outbox_consumer_lag_seconds{job="o", topic="t", consumer="slow"}', values: 0+60x20}
      - {series: 'outbox_consumer_stalled{job="o", topic="t", consumer="paused"}', values: 0x20}
      - {series: 'outbox_consumer_paused{job="o", topic="t", consumer="paused"}', values: 1x20}
      - {series: 'outbox_consumer_lag_seconds{job="o", topic="t", consumer="paused"}', values: 0+60x20}
      - {series: 'outbox_consumer_events{job="o", topic="t", consumer="slow", state="parked"}', values: 0 2x20}
    alert_rule_test:
      - {eval_time: 1m, alertname: OutboxConsumerStalled}
      - eval_time: 3m
        alertname: OutboxConsumerStalled
        exp_alerts:
          - exp_labels: {job: o, topic: t, consumer: down, severity: critical}
            exp_annotations: {summary: "Consumer down of t is stalled", runbook: docs/runbook.md#outboxconsumerstalled}
      - eval_time: 3m
        alertname: OutboxConsumerParked
        exp_alerts:
          - exp_labels: {job: o, topic: t, consumer: slow, severity: critical}
            exp_annotations: {summary: "Consumer slow of t has 2 parked", runbook: docs/runbook.md#outboxconsumerparked}
      - {eval_time: 9m, alertname: OutboxConsumerBehind}
      - eval_time: 15m
        alertname: OutboxConsumerBehind
        exp_alerts:
          - exp_labels: {job: o, topic: t, consumer: slow, severity: critical}
            exp_annotations: {summary: "Consumer slow of t is behind, or has been left paused", runbook: docs/runbook.md#outboxconsumerbehind}

  - name: a receiver that is stalled, a queue that nobody reads, and a reader of the feed that has stopped
    interval: 1m
    input_series:
      - {series: 'outbox_receiver_stalled{job="o", topic="t", receiver="r"}', values: 1x30}
      - {series: 'outbox_queue_messages{job="o", topic="t", destination="queue:a"}', values: 5x30}
      - {series: 'outbox_queue_consumers{job="o", topic="t", destination="queue:a"}', values: 0x30}
      - {series: 'outbox_queue_messages{job="o", topic="t", destination="queue:b"}', values: 5x30}
      - {series: 'outbox_queue_consumers{job="o", topic="t", destination="queue:b"}', values: 1x30}
      - {series: 'outbox_feed_lag_seconds{job="o", reader="bi"}', values: 0+60x30}
      - {series: 'outbox_feed_missed{job="o", reader="bi"}', values: 0x30}
    alert_rule_test:
      - eval_time: 3m
        alertname: OutboxReceiverStalled
        exp_alerts:
          - exp_labels: {job: o, receiver: r, severity: critical}
            exp_annotations: {summary: "Receiver r cannot take messages from its source", runbook: docs/runbook.md#outboxreceiverstalled}
      - eval_time: 11m
        alertname: OutboxQueueUnread
        exp_alerts:
          - exp_labels: {job: o, topic: t, destination: "queue:a", severity: warning}
            exp_annotations: {summary: "queue:a has messages and no consumer", runbook: docs/runbook.md#outboxqueueunread}
      - {eval_time: 15m, alertname: OutboxFeedReaderBehind}
      - eval_time: 25m
        alertname: OutboxFeedReaderBehind
        exp_alerts:
          - exp_labels: {job: o, reader: bi, severity: warning}
            exp_annotations: {summary: "Reader bi of the feed is behind, or has missed events", runbook: docs/runbook.md#outboxfeedreaderbehind}

  - name: a capture that stays more than 1 GiB behind
    interval: 1m
    input_series:
      - {series: 'outbox_capture_lag_bytes{job="o", instance="a", receiver="far"}', values: 2000000000x15}
      - {series: 'outbox_capture_lag_bytes{job="o", instance="a", receiver="near"}', values: 1000000000x15}
    alert_rule_test:
      - {eval_time: 9m, alertname: OutboxCaptureBehind}
      - eval_time: 11m
        alertname: OutboxCaptureBehind
        exp_alerts:
          - exp_labels: {job: o, receiver: far, severity: critical}
            exp_annotations: {summary: Capture far is far behind its database, runbook: docs/runbook.md#outboxcapturebehind}

  - name: missed events alert once for all nodes until they are dismissed, and ignored ones do not
    interval: 1m
    input_series:
      - {series: 'outbox_consumer_missed_events{job="o", instance="a", topic="t", consumer="stock", type="Refund"}', values: 3x7 stale}
      - {series: 'outbox_consumer_missed_events{job="o", instance="b", topic="t", consumer="stock", type="Refund"}', values: 3x7 stale}
      - {series: 'outbox_consumer_ignored_total{job="o", instance="a", topic="t", consumer="stock", type="Note"}', values: 1+5x9}
      - {series: 'outbox_trouble{job="o", instance="a", duty="types"}', values: 1x7 0}
    alert_rule_test:
      - eval_time: 7m
        alertname: OutboxEventsMissed
        exp_alerts:
          - exp_labels: {job: o, topic: t, consumer: stock, type: Refund, severity: warning}
            exp_annotations: {summary: "Consumer stock of t has missed 3 of the type Refund", runbook: docs/runbook.md#outboxeventsmissed}
      - {eval_time: 7m, alertname: OutboxDutyFailing}
      - {eval_time: 9m, alertname: OutboxEventsMissed}
