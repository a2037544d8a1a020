# Every node reports the cluster-wide metrics, so these rules take their maximum. Give each outbox a job of its own.
groups:
  - name: ee-outbox
    rules:
      - alert: OutboxTopicStalled
        expr: max by (job, topic) (outbox_topic_stalled) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Topic {{ $labels.topic }} cannot reach its destination"
          runbook: docs/runbook.md#outboxtopicstalled

      - alert: OutboxEventsParked
        expr: max by (job, topic) (outbox_events{state="parked"}) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Topic {{ $labels.topic }} has {{ $value }} parked"
          runbook: docs/runbook.md#outboxeventsparked

      - alert: OutboxFallingBehind
        expr: |
          max by (job, topic) (outbox_oldest_waiting_seconds) > 300
            unless max by (job, topic) (outbox_topic_stalled + outbox_topic_paused) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Events of topic {{ $labels.topic }} have waited for {{ $value | humanizeDuration }}"
          runbook: docs/runbook.md#outboxfallingbehind

      - alert: OutboxTopicLeftPaused
        expr: |
          max by (job, topic) (outbox_oldest_waiting_seconds) > 3600
            and max by (job, topic) (outbox_topic_paused) == 1
        labels: {severity: warning}
        annotations:
          summary: "Topic {{ $labels.topic }} is paused, and its events have waited for over an hour"
          runbook: docs/runbook.md#outboxtopicleftpaused

      - alert: OutboxConsumerStalled
        expr: max by (job, topic, consumer) (outbox_consumer_stalled) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Consumer {{ $labels.consumer }} of {{ $labels.topic }} is stalled"
          runbook: docs/runbook.md#outboxconsumerstalled

      - alert: OutboxConsumerParked
        expr: max by (job, topic, consumer) (outbox_consumer_events{state="parked"}) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Consumer {{ $labels.consumer }} of {{ $labels.topic }} has {{ $value }} parked"
          runbook: docs/runbook.md#outboxconsumerparked

      - alert: OutboxEventsMissed
        expr: max by (job, topic, consumer, type) (outbox_consumer_missed_events) > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "Consumer {{ $labels.consumer }} of {{ $labels.topic }} has missed {{ $value }} of the type {{ $labels.type }}"
          runbook: docs/runbook.md#outboxeventsmissed

      - alert: OutboxConsumerBehind
        expr: |
          max by (job, topic, consumer) (outbox_consumer_lag_seconds - 3300 * outbox_consumer_paused) > 300
            unless max by (job, topic, consumer) (outbox_consumer_stalled) == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Consumer {{ $labels.consumer }} of {{ $labels.topic }} is behind, or has been left paused"
          runbook: docs/runbook.md#outboxconsumerbehind

      - alert: OutboxReceiverStalled
        expr: max by (job, receiver) (outbox_receiver_stalled) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Receiver {{ $labels.receiver }} cannot take messages from its source"
          runbook: docs/runbook.md#outboxreceiverstalled

      - alert: OutboxCaptureBehind
        expr: max by (job, receiver) (outbox_capture_lag_bytes) > 2 ^ 30
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "Capture {{ $labels.receiver }} is far behind its database"
          runbook: docs/runbook.md#outboxcapturebehind

      - alert: OutboxQueueUnread
        expr: |
          max by (job, topic, destination) (outbox_queue_messages{destination!=""}) > 0
            and max by (job, topic, destination) (outbox_queue_consumers) == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.destination }} has messages and no consumer"
          runbook: docs/runbook.md#outboxqueueunread

      - alert: OutboxFeedReaderBehind
        expr: max by (job, reader) (outbox_feed_lag_seconds) > 900 or max by (job, reader) (outbox_feed_missed) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Reader {{ $labels.reader }} of the feed is behind, or has missed events"
          runbook: docs/runbook.md#outboxfeedreaderbehind

      - alert: OutboxNotMoving
        expr: max by (job, duty) (outbox_trouble{duty=~"dispatch|move|send|apply|receive"}) == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Events wait, since the duty {{ $labels.duty }} is failing or overdue"
          runbook: docs/runbook.md#outboxnotmoving

      # OutboxEventsMissed covers the duty types.
      - alert: OutboxDutyFailing
        expr: max by (job, duty) (outbox_trouble{duty!~"dispatch|move|send|apply|receive|types"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The duty {{ $labels.duty }} is failing or overdue"
          runbook: docs/runbook.md#outboxdutyfailing

      - alert: OutboxDatabaseDown
        expr: outbox_database_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach its database"
          runbook: docs/runbook.md#outboxdatabasedown

      - alert: OutboxRelayNotTicking
        expr: outbox_last_tick_age_seconds > 30
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "The timer of {{ $labels.instance }} has stopped"
          runbook: docs/runbook.md#outboxrelaynotticking

      - alert: OutboxMetricsMissing
        expr: absent(outbox_database_up)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No node reports the outbox's metrics
          runbook: docs/runbook.md#outboxmetricsmissing
