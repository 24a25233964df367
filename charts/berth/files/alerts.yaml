groups:
  - name: berth
    rules:
      - alert: BerthHasNoLeader
        expr: absent(berth_leader == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No berth-controller leads. Holds still hold, but nothing is repaired and no resource is served.
      - alert: BerthWatchStale
        expr: max by (kind) (berth_watch_stale) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Berth gets no changes of {{ $labels.kind }} objects. Check the API server, and the chart's feature switches.
      - alert: BerthReconcileFailing
        expr: sum by (queue) (rate(berth_reconcile_duration_seconds_count{result="failed"}[10m])) > 0
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: The queue {{ $labels.queue }} keeps failing. The controller's log has the cause.
      - alert: BerthApiFailing
        expr: >-
          sum(rate(berth_http_request_duration_seconds_count{status=~"5.."}[5m]))
          / sum(rate(berth_http_request_duration_seconds_count[5m])) > 0.05
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: More than 5% of the calls to berth-api fail.
      - alert: BerthNodePortsNotKept
        expr: max by (kind, reason) (berth_node_port_not_ready{reason="Blocked"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A {{ $labels.kind }} wants a node port whose holder Berth may not move. `berth audit` names it.
      - alert: BerthWebhookFailing
        expr: sum(rate(berth_webhook_duration_seconds_count{result="failed"}[10m])) > 0
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: The webhook lets Services through unchecked. The controller's log has the cause.
      - alert: BerthPoolNearlyFull
        expr: >-
          max by (pool) (berth_pool_values{state="free"})
          < 0.1 * sum by (pool) (max by (pool, state) (berth_pool_values{state!="reserved"}))
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The pool {{ $labels.pool }} has less than a tenth of its values free.
