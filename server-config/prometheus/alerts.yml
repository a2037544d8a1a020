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

      - alert: OutboxNotMoving
        expr: max by (job, duty) (outbox_trouble{duty=~"dispatch|move|send"}) == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Events wait, since the duty {{ $labels.duty }} is failing or overdue"
          runbook: docs/runbook.md#outboxnotmoving

      - alert: OutboxDutyFailing
        expr: max by (job, duty) (outbox_trouble{duty!~"dispatch|move|send"}) == 1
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
