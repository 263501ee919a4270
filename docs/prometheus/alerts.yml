# Alert rules for pooltrace's metrics. Add this file to rule_files; ../production.md explains them.
groups:
  - name: pooltrace
    rules:
      - alert: PooltraceCriticalFinding
        expr: pooltrace_open_findings{severity="critical"} > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "Pool {{ $labels.pool }} on {{ $labels.instance }}: {{ $labels.finding }}"
          description: Work is being lost or has stopped. Run `pooltrace diagnose` there before a restart.

      - alert: PooltraceRejectingTasks
        expr: rate(pooltrace_tasks_rejected_total[2m]) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Pool {{ $labels.pool }} on {{ $labels.instance }} keeps rejecting tasks

      - alert: PooltraceQueueNearlyFull
        expr: pooltrace_queued_tasks / pooltrace_queue_capacity_tasks > 0.8
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The queue of pool {{ $labels.pool }} on {{ $labels.instance }} is over 80% full

      - alert: PooltraceLongWaits
        expr: histogram_quantile(0.99, rate(pooltrace_task_wait_seconds_bucket[5m])) > 5
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Tasks of pool {{ $labels.pool }} on {{ $labels.instance }} wait over 5 s at the 99th percentile

      - alert: PooltraceTasksFailing
        expr: rate(pooltrace_tasks_failed_total[5m]) / rate(pooltrace_tasks_completed_total[5m]) > 0.05
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Over 5% of the tasks of pool {{ $labels.pool }} on {{ $labels.instance }} fail

      - alert: PooltracePoolLeak
        expr: pooltrace_pools > 50 and deriv(pooltrace_pools[15m]) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Pools called {{ $labels.pool }} on {{ $labels.instance }} are piling up
