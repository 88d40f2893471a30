# Prometheus alert rules for Downbeat. They expect its nodes to be scraped as the job "downbeat".

groups:
  - name: downbeat
    rules:
      - alert: DownbeatDown
        expr: absent(up{job="downbeat"} == 1)
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No Downbeat node answers, so nothing is being started.

      - alert: DownbeatNodeDown
        expr: up{job="downbeat"} == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: DownbeatUnhealthy
        expr: downbeat_healthy == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.part }} on {{ $labels.instance }} does not work. /health says why."

      - alert: DownbeatSlotOverdue
        expr: max by (job) (downbeat_oldest_overdue_slot_seconds) > 60
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: A slot has been due for more than a minute and has not started.

      - alert: DownbeatStartsLate
        expr: >-
          histogram_quantile(0.99, sum by (job, le) (rate(downbeat_slot_lateness_seconds_bucket{origin="cron"}[10m]))) > 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: More than one slot in a hundred starts over a second late.

      - alert: DownbeatStartsFailing
        expr: sum by (job) (increase(downbeat_slots_total{outcome="failed"}[15m])) > 0
        labels: { severity: critical }
        annotations:
          summary: A slot failed to start. Its record has the reason.

      # A node records the slots of an outage as it starts, before the first scrape, where increase() cannot see them.
      - alert: DownbeatSlotsMissed
        expr: >-
          sum by (job) (increase(downbeat_slots_total{reason="missed"}[15m])) > 0
          or sum by (job) (downbeat_slots_total{reason="missed"} and on (job, instance) downbeat_uptime_seconds < 900) > 0
        labels: { severity: warning }
        annotations:
          summary: Slots were missed. Backfill can run them.

      - alert: DownbeatSchedulePausedItself
        expr: sum by (job) (increase(downbeat_automatic_pauses_total[1h])) > 0
        labels: { severity: warning }
        annotations:
          summary: A schedule paused itself after repeated failures, and stays paused until it is resumed.

      - alert: DownbeatRunsFailing
        expr: >-
          sum by (job) (increase(downbeat_runs_total{outcome=~"failed|timed-out"}[15m]))
          / sum by (job) (increase(downbeat_runs_total[15m])) > 0.1
        labels: { severity: warning }
        annotations:
          summary: More than a tenth of the scheduled runs fail or time out. The Runs page lists them.

      - alert: DownbeatDeadlineMissed
        expr: max by (job) (downbeat_alerts_open{type="deadline-missed"}) > 0
        labels: { severity: critical }
        annotations:
          summary: A schedule has missed its deadline and has not succeeded since. The Alerts page names it.

      - alert: DownbeatScheduleBlocked
        expr: max by (job) (downbeat_alerts_open{type="schedule-blocked"}) > 0
        labels: { severity: warning }
        annotations:
          summary: A schedule keeps skipping its slots for an earlier run or a dependency. The Alerts page names it.

      # Needs downbeat.metrics.per-schedule=true.
      - alert: DownbeatLastRunFailed
        expr: max by (job, schedule) (downbeat_schedule_last_outcome{outcome=~"failed|timed-out|not-started"}) == 1
        labels: { severity: warning }
        annotations:
          summary: "The last run of {{ $labels.schedule }} failed."

      - alert: DownbeatAlertChannelFailing
        expr: max by (job, channel) (downbeat_alert_channel_failing) == 1
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: "Alerts do not reach the channel {{ $labels.channel }}. `downbeat alerts channels` says why."

      - alert: DownbeatFiringPaused
        expr: max by (job) (downbeat_firing_paused) == 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: All firing is paused until /api/scheduler/admin/resume is called.

      - alert: DownbeatScheduleUnreadable
        expr: max by (job) (downbeat_unreadable_schedules) > 0
        labels: { severity: critical }
        annotations:
          summary: A schedule's row cannot be read, so it does not fire. Save it again, or delete it.

      - alert: DownbeatZoneData
        expr: max by (job, cause) (downbeat_zone_data_warning) > 0
        for: 20m
        labels: { severity: warning }
        annotations:
          summary: The time zone data is over a year old, or differs between nodes.

      # For the cleaner's default, hourly cron. Raise the threshold for a rarer one.
      - alert: DownbeatCleanerStalled
        expr: min by (job) (downbeat_cleanup_seconds_since_good_pass) > 6 * 3600
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The cleaner has not finished a pass for six hours.

      - alert: DownbeatConductorFailing
        expr: >-
          sum by (job) (rate(downbeat_conductor_calls_total{status=~"5xx|none"}[5m]))
          / sum by (job) (rate(downbeat_conductor_calls_total[5m])) > 0.1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: More than a tenth of the calls to Conductor fail.
