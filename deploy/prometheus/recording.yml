groups:
  - name: grantline-work
    rules:
      - record: outcome:grantline_articles:rate5m
        expr: sum by (outcome) (rate(grantline_articles_total[5m]))

      # `grantline lag` reports each partition too, and during a rebalance two replicas may.
      - record: topic:grantline_lag_messages:sum
        expr: sum by (topic) (max by (topic, partition) (grantline_lag_messages))

      - record: le:grantline_event_to_commit_seconds:rate5m
        expr: sum by (le) (rate(grantline_event_to_commit_seconds_bucket[5m]))

      - record: model:grantline_review_share:ratio_rate1h
        expr: |
          sum by (model) (rate(grantline_grants_total{status="review"}[1h]))
          / (sum by (model) (rate(grantline_grants_total[1h])) > 0)

      # A number in the text alone is no disagreement: most publishers tag only some awards.
      - record: model:grantline_tagged_awards:increase1h
        expr: sum by (model) (increase(grantline_tag_agreement_total{found_in=~"both|tags"}[1h]))

      - record: model:grantline_tag_agreement:ratio_rate1h
        expr: |
          sum by (model) (increase(grantline_tag_agreement_total{found_in="both"}[1h]))
          / (model:grantline_tagged_awards:increase1h > 0)

  - name: grantline-feedback
    interval: 1m
    rules:
      # Verdicts are few, and increase() extrapolates and misses the first value of a series. So it serves only a
      # series that was reset. Others give their last value, less the one from before the window if they have one.
      - record: verdict:grantline_feedback_verdicts:increase7d
        expr: |
          sum by (model, audit, status, field, verdict) (
            (increase(grantline_feedback_verdicts_total[7d]) and resets(grantline_feedback_verdicts_total[7d1h]) > 0)
            or (
              last_over_time(grantline_feedback_verdicts_total[7d])
              - last_over_time(grantline_feedback_verdicts_total[1h] offset 7d)
            )
            or last_over_time(grantline_feedback_verdicts_total[7d])
          )

      - record: verdict:grantline_feedback_retractions:increase7d
        expr: |
          sum by (model, audit, status, field, verdict) (
            (
              increase(grantline_feedback_retractions_total[7d])
              and resets(grantline_feedback_retractions_total[7d1h]) > 0
            )
            or (
              last_over_time(grantline_feedback_retractions_total[7d])
              - last_over_time(grantline_feedback_retractions_total[1h] offset 7d)
            )
            or last_over_time(grantline_feedback_retractions_total[7d])
          )

      # Never below zero, although a correction may take back a verdict that is older than the window.
      - record: verdict:grantline_standing:sum7d
        expr: |
          clamp_min(
            (verdict:grantline_feedback_verdicts:increase7d - verdict:grantline_feedback_retractions:increase7d)
            or verdict:grantline_feedback_verdicts:increase7d,
            0
          )

      - record: status:grantline_judged:sum7d
        expr: sum without (verdict) (verdict:grantline_standing:sum7d{verdict=~"true_positive|false_positive"}) > 0

      - record: status:grantline_right:sum7d
        expr: |
          sum without (verdict) (verdict:grantline_standing:sum7d{verdict="true_positive"})
          or 0 * sum without (verdict) (verdict:grantline_standing:sum7d)

      - record: status:grantline_precision:ratio7d
        expr: status:grantline_right:sum7d / status:grantline_judged:sum7d

      - record: model:grantline_precision:ratio7d
        expr: sum without (status) (status:grantline_right:sum7d) / sum without (status) (status:grantline_judged:sum7d)

      - record: model:grantline_recall:ratio7d
        expr: |
          sum without (status) (status:grantline_right:sum7d)
          / (sum without (status, verdict) (verdict:grantline_standing:sum7d{verdict=~"true_positive|false_negative"}) > 0)
