# For `promtool test rules`: the seven-day sums. The rules carry only the labels that a series has.
rule_files: [../../../deploy/prometheus/recording.yml]
evaluation_interval: 30m

tests:
  - name: old verdicts leave the window, and those of a replica that has gone stay in it
    interval: 30m
    input_series:
      - {series: 'grantline_feedback_verdicts_total{instance="a", verdict="true_positive"}', values: 100x199 130x200}
      - {series: 'grantline_feedback_verdicts_total{instance="b", verdict="true_positive"}', values: _x100 7 7 stale}
      - {series: 'grantline_feedback_retractions_total{instance="c", verdict="true_positive"}', values: _x300 2x99}
    promql_expr_test:
      - eval_time: 8d
        expr: &standing sum(verdict:grantline_standing:sum7d)
        exp_samples: [{labels: "{}", value: 35}]

  - name: a restart loses nothing
    interval: 30m
    input_series:
      - {series: 'grantline_feedback_verdicts_total{instance="a", verdict="true_positive"}', values: 0 10 10 0 4 4}
    promql_expr_test:
      - {eval_time: 150m, expr: *standing, exp_samples: [{labels: "{}", value: 14}]}

  - name: with nothing right, precision is zero and not absent
    interval: 30m
    input_series:
      - {series: 'grantline_feedback_verdicts_total{status="accepted", verdict="false_positive"}', values: 3 3}
      - {series: 'grantline_feedback_verdicts_total{status="review", verdict="false_positive"}', values: 0 0}
    promql_expr_test:
      - eval_time: 30m
        expr: sum by (status) (status:grantline_precision:ratio7d)
        exp_samples: [{labels: '{status="accepted"}', value: 0}]
