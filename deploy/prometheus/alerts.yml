groups:
  - name: grantline-workers
    rules:
      - alert: GrantlineNoWorkers
        expr: absent(up{job="grantline"} == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No worker answers.
          action: >-
            Read the last log line of a worker that exited: it names the setting, topic or model at fault.
            If workers run, check GRANTLINE_METRICS_HOST and the scrape targets. Events wait in Kafka for 30 days.

      # The worker ends itself when stalled, so this also catches one that stalls again after each restart.
      - alert: GrantlineWorkerStalled
        expr: |
          max_over_time((
            timestamp(grantline_last_progress_timestamp_seconds) - grantline_last_progress_timestamp_seconds
          )[5m:15s]) > 60
        labels: {severity: warning}
        annotations:
          summary: The loop of {{ $labels.instance }} stood still for over a minute.
          action: >-
            It exits and is restarted by itself, and an event that hangs it again becomes a dead letter.
            If this recurs, check the CPU limit and the mount behind --content-root.

      - alert: GrantlineWorkerNotReady
        expr: grantline_ready == 0 or up{job="grantline"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is not working."
          action: >-
            Ask its /readyz, which gives the cause: the broker, the content root or the group.
            It resumes by itself when that is mended. If it does not answer, read its log.

      # A broker that is down stops a worker before it gets as far as either of these.
      - alert: GrantlineTransactionHanging
        expr: |
          sum(increase(grantline_offset_read_failures_total[2m])) > 0
          or sum(increase(grantline_hanging_transactions_total{result="waiting"}[2m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Workers have stopped for a transaction that they cannot end.
          action: >-
            Kafka has probably left it hanging, as 4.3 and 4.4 can when a broker restarts, and the workers lack the
            rights to repair it. Follow "A hanging transaction" in docs/operations.md.

      - alert: GrantlineEventsWaiting
        expr: max by (topic) (grantline_oldest_waiting_seconds) > 300
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: An event in {{ $labels.topic }} has waited for over 5 minutes.
          action: >-
            `grantline lag` shows the partitions. If it is all of them, start or add workers. If it is a few, ask
            /readyz of the replica that holds them.

      - alert: GrantlineLagUnknown
        expr: up{job="grantline-lag"} unless on () grantline_oldest_waiting_seconds
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Nothing reports the age of waiting events, and the autoscaler is blind.
          action: See that `grantline lag --serve` runs. Its /backlog gives the cause if it cannot read the brokers.

      - alert: GrantlineLagGrowing
        expr: topic:grantline_lag_messages:sum > 1000 and deriv(topic:grantline_lag_messages:sum[10m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The backlog on {{ $labels.topic }} keeps growing.
          action: >-
            If all workers are ready and busy, add replicas, up to the number of partitions.
            If one partition holds the backlog, read the log of the replica that reports it.

      - alert: GrantlineLatencyHigh
        expr: histogram_quantile(0.99, le:grantline_event_to_commit_seconds:rate5m) > 5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Over 1% of events wait more than 5 seconds for their record.
          action: >-
            With lag, add replicas or wait for the backlog to drain. Without, look at failed transactions and
            rebalances, and at the producers' clocks: latency runs from each event's own timestamp.

      - alert: GrantlineDeadLetters
        expr: |
          sum(increase(grantline_dead_letters_total[15m])) >= 5
          and sum(increase(grantline_dead_letters_total[15m])) > 0.02 * sum(increase(grantline_articles_total[15m]))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Over 2% of events are refused.
          action: >-
            `grantline dead-letters list` gives each reason; one publisher's feed is the usual cause.
            When it is mended, `grantline dead-letters replay` sends them again. Nothing has been lost.

      # Both of these tend to happen just after a start, before the first scrape, where increase() sees nothing.
      - alert: GrantlineInternalErrors
        expr: |
          sum by (reason) (
            increase(grantline_dead_letters_total{reason=~"internal_error|crashed_worker"}[1h]) > 0
            or (
              grantline_dead_letters_total{reason=~"internal_error|crashed_worker"} > 0
              unless grantline_dead_letters_total offset 1h
            )
          )
        labels: {severity: warning}
        annotations:
          summary: An article was refused with {{ $labels.reason }}.
          action: >-
            This is a fault in Grantline or a memory limit that is too low. Find the "dead letter" log line,
            report it with the article, and replay the dead letter after the fix.

      - alert: GrantlineEventsSkipped
        expr: |
          sum(
            increase(grantline_offset_resets_total[1h]) > 0
            or (grantline_offset_resets_total > 0 unless grantline_offset_resets_total offset 1h)
          )
        labels: {severity: critical}
        annotations:
          summary: Events expired unread, or their topic was made anew.
          action: >-
            The worker's log names the place. Have the publishers send that period again,
            and raise the topic's retention.

  - name: grantline-models
    rules:
      - alert: GrantlineReloadFailed
        expr: max by (role) (grantline_model_reload_failed) == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The {{ $labels.role }} model file was refused.
          action: >-
            The old model still serves, but a worker that restarts now cannot start. The "model refused" log line
            gives the cause. Put a good file back with `grantline model publish` or `push`.

      - alert: GrantlineModelsDiffer
        expr: count by (role) (count by (role, model) (grantline_model_info)) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Replicas serve different {{ $labels.role }} models.
          action: >-
            grantline_model_info shows which. Read the log of their `model pull`, or check that all mount the same
            folder and not a single file. Then send SIGHUP to those behind or restart them.

      - alert: GrantlinePrecisionLow
        expr: |
          (
            status:grantline_precision:ratio7d{status="accepted", field="number"} < 0.95
            or status:grantline_precision:ratio7d{status="accepted", field="funder"} < 0.9
          )
          and status:grantline_judged:sum7d >= 50
          and on (model) grantline_model_info{role="grants"}
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Indexers find too many wrong {{ $labels.field }}s among the accepted grants of {{ $labels.model }}.
          action: >-
            Trust audit="true" over audit="false", where people chose what to check. If the model is new, publish the
            previous one. If not, the articles have changed: train on `grantline feedback --export`.

      - alert: GrantlineTagAgreementFalling
        expr: |
          model:grantline_tag_agreement:ratio_rate1h
          < scalar(avg(avg_over_time(model:grantline_tag_agreement:ratio_rate1h[1d] offset 1h))) - 0.15
          and model:grantline_tagged_awards:increase1h >= 100
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Model {{ $labels.model }} finds fewer of the publishers' tagged awards than were found the day before.
          action: >-
            If the model is new, publish the previous one. If not, read some records whose grants have
            found_in "tags": a publisher may have changed its markup or stopped printing its numbers.

  # These are silent at a site that has had no server for a day.
  - name: grantline-ledger
    rules:
      - alert: GrantlineLedgerStopped
        expr: count(last_over_time(grantline_ledger_leading[1d])) unless max(grantline_ledger_leading) == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No server follows the topics, so answers are going stale.
          action: >-
            Read a server's log, which says whether Kafka or the database fails it. Nothing is lost, and it resumes by
            itself when that is mended.

      - alert: GrantlineOutboxStuck
        expr: max(grantline_ledger_outbox_age_seconds) > 600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Answers or verdicts are not reaching Kafka.
          action: >-
            Read the leading server's log. If a message is too large for its topic, raise max.message.bytes, and it is
            sent by itself.
