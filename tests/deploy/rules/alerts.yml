# For `promtool test rules`. Firing is read from ALERTS, so that the annotations need not be repeated here.
rule_files: [../../../deploy/prometheus/recording.yml, ../../../deploy/prometheus/alerts.yml]
evaluation_interval: 1m
group_eval_order: [grantline-work, grantline-feedback, grantline-workers, grantline-models, grantline-ledger]

tests:
  - name: one worker is lost, then the other
    interval: 1m
    input_series:
      - {series: 'up{job="grantline", instance="a"}', values: 1x9 0x30}
      - {series: 'up{job="grantline", instance="b"}', values: 1x19 stale}
      - {series: 'grantline_ready{job="grantline", instance="b"}', values: 1 0 0 1x6 0x9 stale}
    alert_rule_test:
      - {eval_time: 9m, alertname: GrantlineWorkerNotReady}
      - {eval_time: 19m, alertname: GrantlineNoWorkers}
    promql_expr_test:
      - eval_time: 16m
        expr: &firing count by (alertname) (ALERTS{alertstate="firing", alertname!="GrantlineNoWorkers"})
        exp_samples: [{labels: '{alertname="GrantlineWorkerNotReady"}', value: 2}]
      - eval_time: 26m
        expr: count by (alertname) (ALERTS{alertstate="firing", alertname="GrantlineNoWorkers"})
        exp_samples: [{labels: '{alertname="GrantlineNoWorkers"}', value: 1}]

  - name: an idle loop turns, and a stalled one is noticed although it is restarted
    interval: 1m
    input_series:
      - {series: 'grantline_last_progress_timestamp_seconds{instance="a"}', values: 0+60x10 600 600 780+60x10}
    alert_rule_test:
      - {eval_time: 11m, alertname: GrantlineWorkerStalled}
      - {eval_time: 20m, alertname: GrantlineWorkerStalled}
    promql_expr_test:
      - {eval_time: 14m, expr: *firing, exp_samples: [{labels: '{alertname="GrantlineWorkerStalled"}', value: 1}]}

  - name: offsets that cannot be read during one failover are no alarm, and a hanging transaction is
    interval: 1m
    input_series:
      - {series: 'grantline_offset_read_failures_total{instance="a"}', values: 0x4 1 2x14 4+2x15 34x10}
    alert_rule_test:
      - {eval_time: 7m, alertname: GrantlineTransactionHanging}
      - {eval_time: 11m, alertname: GrantlineTransactionHanging}
      - {eval_time: 42m, alertname: GrantlineTransactionHanging}
    promql_expr_test:
      - {eval_time: 28m, expr: *firing, exp_samples: [{labels: '{alertname="GrantlineTransactionHanging"}', value: 1}]}

  - name: workers that wait for a marker which they may not write
    interval: 1m
    input_series:
      - {series: 'grantline_hanging_transactions_total{result="repaired"}', values: 0+1x30}
      - {series: 'grantline_hanging_transactions_total{result="waiting"}', values: 0x15 5+5x15}
    alert_rule_test:
      - {eval_time: 15m, alertname: GrantlineTransactionHanging}
    promql_expr_test:
      - {eval_time: 28m, expr: *firing, exp_samples: [{labels: '{alertname="GrantlineTransactionHanging"}', value: 1}]}

  - name: one event grows old with no worker to report it, and then the reports end
    interval: 1m
    input_series:
      - {series: 'up{job="grantline-lag"}', values: 1x40}
      - {series: 'grantline_oldest_waiting_seconds{topic="events", partition="3"}', values: 0+60x15 stale}
    alert_rule_test:
      - {eval_time: 9m, alertname: GrantlineEventsWaiting}
      - {eval_time: 15m, alertname: GrantlineLagUnknown}
    promql_expr_test:
      - {eval_time: 15m, expr: *firing, exp_samples: [{labels: '{alertname="GrantlineEventsWaiting"}', value: 1}]}
      - {eval_time: 25m, expr: *firing, exp_samples: [{labels: '{alertname="GrantlineLagUnknown"}', value: 1}]}

  - name: a large backlog that drains is no alarm, and one that grows is
    interval: 1m
    input_series:
      - {series: 'grantline_lag_messages{topic="events", partition="0"}', values: 9000-100x30 6000+200x30}
    alert_rule_test:
      - {eval_time: 30m, alertname: GrantlineLagGrowing}
    promql_expr_test:
      - {eval_time: 55m, expr: *firing, exp_samples: [{labels: '{alertname="GrantlineLagGrowing"}', value: 1}]}

  - name: a tenth of the events become slow
    interval: 1m
    input_series:
      - {series: 'grantline_event_to_commit_seconds_bucket{le="1.0"}', values: 0+100x20 2090+90x25}
      - {series: 'grantline_event_to_commit_seconds_bucket{le="15.0"}', values: 0+100x46}
      - {series: 'grantline_event_to_commit_seconds_bucket{le="+Inf"}', values: 0+100x46}
    alert_rule_test:
      - {eval_time: 20m, alertname: GrantlineLatencyHigh}
    promql_expr_test:
      - {eval_time: 45m, expr: *firing, exp_samples: [{labels: '{alertname="GrantlineLatencyHigh"}', value: 1}]}

  - name: dead letters rise from 1% to 10%
    interval: 1m
    input_series:
      - {series: 'grantline_articles_total{outcome="record"}', values: 0+100x50}
      - {series: 'grantline_dead_letters_total{reason="malformed"}', values: 0+1x25 35+10x24}
    alert_rule_test:
      - {eval_time: 25m, alertname: GrantlineDeadLetters}
      - {eval_time: 45m, alertname: GrantlineInternalErrors}
    promql_expr_test:
      - {eval_time: 45m, expr: *firing, exp_samples: [{labels: '{alertname="GrantlineDeadLetters"}', value: 1}]}

  - name: one event is enough, also before a worker's first scrape
    interval: 1m
    input_series:
      - {series: 'grantline_dead_letters_total{reason="crashed_worker"}', values: _x5 1x150}
      - {series: 'grantline_dead_letters_total{reason="internal_error"}', values: 0x79 1x75}
      - {series: 'grantline_offset_resets_total{instance="a"}', values: _x5 1x74 2x75}
    alert_rule_test:
      - {eval_time: 75m, alertname: GrantlineInternalErrors}
      - {eval_time: 75m, alertname: GrantlineEventsSkipped}
    promql_expr_test:
      - eval_time: 6m
        expr: *firing
        exp_samples: &both
          - {labels: '{alertname="GrantlineInternalErrors"}', value: 1}
          - {labels: '{alertname="GrantlineEventsSkipped"}', value: 1}
      - {eval_time: 85m, expr: *firing, exp_samples: *both}

  - name: a refused file is replaced
    interval: 1m
    input_series:
      - {series: 'grantline_model_reload_failed{role="grants"}', values: 0 0 1x4 0x5}
    alert_rule_test:
      - {eval_time: 8m, alertname: GrantlineReloadFailed}
    promql_expr_test:
      - {eval_time: 5m, expr: *firing, exp_samples: [{labels: '{alertname="GrantlineReloadFailed"}', value: 1}]}

  - name: a shadow model is no difference, and a replica that stays behind is
    interval: 1m
    input_series:
      - {series: 'grantline_model_info{instance="a", role="shadow", model="new"}', values: 1x40}
      - {series: 'grantline_model_info{instance="a", role="grants", model="old"}', values: 1x40}
      - {series: 'grantline_model_info{instance="b", role="grants", model="old"}', values: 1x19 stale}
      - {series: 'grantline_model_info{instance="b", role="grants", model="new"}', values: _x20 1x20}
    alert_rule_test:
      - {eval_time: 25m, alertname: GrantlineModelsDiffer}
    promql_expr_test:
      - {eval_time: 35m, expr: *firing, exp_samples: [{labels: '{alertname="GrantlineModelsDiffer"}', value: 1}]}

  - name: precision of the serving model
    interval: 1m
    input_series:
      - series: grantline_feedback_verdicts_total{model="m", audit="true", status="accepted", field="number", verdict="true_positive"}
        values: 5x19 200x60
      - series: grantline_feedback_verdicts_total{model="m", audit="true", status="accepted", field="number", verdict="false_positive"}
        values: 5x39 30x40
      - {series: 'grantline_model_info{role="grants", model="m"}', values: 1x64 stale}
    alert_rule_test:
      - {eval_time: 19m, alertname: GrantlinePrecisionLow}  # half are wrong, but of ten
      - {eval_time: 39m, alertname: GrantlinePrecisionLow}
      - {eval_time: 70m, alertname: GrantlinePrecisionLow}  # rolled back
    promql_expr_test:
      - {eval_time: 60m, expr: *firing, exp_samples: [{labels: '{alertname="GrantlinePrecisionLow"}', value: 1}]}

  - name: a new model agrees with the tags less than the old one did
    interval: 1m
    input_series:
      - {series: 'grantline_tag_agreement_total{model="old", found_in="both"}', values: 0+7x180}
      - {series: 'grantline_tag_agreement_total{model="old", found_in="tags"}', values: 0+3x180}
      - {series: 'grantline_tag_agreement_total{model="new", found_in="both"}', values: _x180 0+4x60}
      - {series: 'grantline_tag_agreement_total{model="new", found_in="tags"}', values: _x180 0+6x60}
    alert_rule_test:
      - {eval_time: 179m, alertname: GrantlineTagAgreementFalling}
    promql_expr_test:
      - eval_time: 230m
        expr: *firing
        exp_samples: [{labels: '{alertname="GrantlineTagAgreementFalling"}', value: 1}]

  - name: the lead passes to another server, which is then lost
    interval: 1m
    input_series:
      - {series: 'grantline_ledger_leading{instance="a"}', values: 1x5 stale}
      - {series: 'grantline_ledger_leading{instance="b"}', values: 0x6 1x13 stale}
    alert_rule_test:
      - {eval_time: 15m, alertname: GrantlineLedgerStopped}
    promql_expr_test:
      - {eval_time: 30m, expr: *firing, exp_samples: [{labels: '{alertname="GrantlineLedgerStopped"}', value: 1}]}

  - name: a busy outbox is no alarm, and a message that stays in it is
    interval: 1m
    input_series:
      - {series: 'grantline_ledger_outbox_age_seconds{instance="a"}', values: 2x19 60+60x20}
    alert_rule_test:
      - {eval_time: 25m, alertname: GrantlineOutboxStuck}
    promql_expr_test:
      - {eval_time: 38m, expr: *firing, exp_samples: [{labels: '{alertname="GrantlineOutboxStuck"}', value: 1}]}
