# Prometheus rules for Slipway; see docs/reference/metrics.md. Every gateway reports the whole fleet, so fleet metrics use
# `max` over the replicas. For other metrics each replica counts only its own work, so they use `sum`.
# `increase` misses what a process counted before its first scrape, so the rules that fire on the first occurrence also
# use the total count of a recently started process. A restore, for example, is detected just after a start.
groups:
  - name: slipway-fleet
    rules:
      - alert: SlipwayNodeOutTooLong
        expr: max by (installation) (slipway_token_oldest_age_seconds{kind="rollout"}) > 3600
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: A rollout has had a node out of service for {{ $value | humanizeDuration }}
          remedy: >-
            `slipway status` names the node and what it waits for. A drain token never expires: fix the node, delete its
            Node, or close the token with `slipway node release NODE --override --reason TEXT`.
      - alert: SlipwayNodeFailed
        expr: max by (installation, cluster_name) (slipway_cluster_nodes_failed) > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "Failed nodes of {{ $labels.cluster_name }} that wait for a retry or a skip: {{ $value }}"
          remedy: >-
            `slipway status` shows the cause, and `slipway rollout show` the last lines of a failed Job. Then run
            `slipway rollout retry` or `slipway rollout skip`.
      - alert: SlipwayRolloutStuck
        expr: max by (installation, cluster_name) (slipway_cluster_rollouts_stuck) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Stuck rollouts of {{ $labels.cluster_name }} that need an operator: {{ $value }}"
          remedy: "`slipway status` shows the cause of each, and the command that helps."
      - alert: SlipwayRolloutLeftPaused
        expr: max by (installation) (slipway_rollouts{state="paused"}) > 0
        for: 1d
        labels: {severity: info}
        annotations:
          summary: Rollouts have been paused for a day, so clusters may be on two versions
          remedy: Find them with `slipway rollout list`, and resume or abort them.
      - alert: SlipwayHoldOverdue
        expr: max by (installation, cluster_name) (slipway_cluster_holds_overdue) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Nodes of {{ $labels.cluster_name }} that are held for longer than their holders expected: {{ $value }}"
          remedy: >-
            `slipway node holds` names the holders. A hold never times out, and counts against the node budget until
            `slipway node release`.
      - alert: SlipwayCampaignHalted
        expr: max by (installation) (slipway_campaigns{state="halted"}) > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "Campaigns that halted because clusters failed: {{ $value }}"
          remedy: "`slipway campaign show` names the clusters. Retry or skip them and resume, or abort the campaign."
      - alert: SlipwayClustersUnreachable
        expr: max by (installation, cluster_name) (slipway_cluster_unreachable) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The Nodes of {{ $labels.cluster_name }} cannot be watched
          remedy: "`slipway status` shows whether the connection was lost or the credentials were refused. Add the cluster again to replace its credentials."
      - alert: SlipwayRestoreDetected
        expr: >-
          sum by (installation) (
            (slipway_events_total{type="restore.detected"} and on (installation, instance) process_uptime_seconds < 1800)
            or increase(slipway_events_total{type="restore.detected"}[30m])
          ) > 0
        labels: {severity: warning}
        annotations:
          summary: A cluster's ledger and Kafka disagreed, so one of the two was restored
          remedy: >-
            `slipway history --type restore.detected` names the cluster. Check its nodes, then resume its rollout.

  - name: slipway-services
    rules:
      - alert: SlipwayMetricsMissing
        expr: absent(slipway_partitions)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: No Slipway service is being scraped, so no other alert can fire
          remedy: Check Prometheus's targets. A 401 or 403 means that it does not send SLIPWAY_METRICS_TOKEN.
      - alert: SlipwayServiceDown
        expr: >-
          group by (installation, service) (last_over_time(slipway_partitions[1d]))
          unless group by (installation, service) (slipway_partitions)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica of the {{ $labels.service }} is up
          remedy: Start it, or read its last log lines. Nodes that are out of service stay out meanwhile, and work resumes by itself.
      - alert: SlipwayPartitionsUnowned
        expr: >-
          max by (installation, service) (slipway_partitions)
          - sum by (installation, service) (slipway_partitions_owned) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Partitions that no replica of the {{ $labels.service }} serves: {{ $value }}"
          remedy: Their clusters make no progress. Check that each replica is ready, is scraped, and can reach Kafka.
      - alert: SlipwayPartitionsStalled
        # The gauge itself rises only after 30 s.
        expr: max by (installation) (slipway_partitions_stalled) > 0
        labels: {severity: critical}
        annotations:
          summary: "Partitions whose clusters make no progress: {{ $value }}"
          remedy: "`slipway status` names the service that is unavailable, or the Kafka transaction that does not end."
      - alert: SlipwayDiskLow
        expr: min by (installation) (slipway_disk_free_bytes) < 256 * 1024 * 1024
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: The embedded broker's disk has {{ $value | humanize1024 }}B free
          remedy: Free some space or grow the volume. Below 64 MiB no further node is taken out of service.
      - alert: SlipwayViewsStale
        expr: max by (installation, instance) (slipway_views_age_seconds) > 60
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The gateway at {{ $labels.instance }} has a stale cache, and reports no fleet metrics
          remedy: Check that it can reach Kafka. If it is the only gateway, no alert about the fleet can fire.
      - alert: SlipwayConsumerLagging
        expr: sum by (installation, service, consumer, instance) (slipway_consumer_lag_records) > 1000
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The {{ $labels.service }} at {{ $labels.instance }} is {{ $value }} records behind
          remedy: Give it more CPU, or add replicas up to the number of partitions. For `commands`, look for a flood.
      - alert: SlipwayClusterBacklog
        expr: max by (installation, service) (slipway_backlog_age_seconds) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The {{ $labels.service }} has left a cluster's input unprocessed for {{ $value | humanizeDuration }}
          remedy: Its log names a cluster whose calls hang. Restarting the replica is safe at any time.
      - alert: SlipwayReloading
        expr: sum by (installation, service) (increase(slipway_reloads_total[15m])) > 5
        labels: {severity: warning}
        annotations:
          summary: The {{ $labels.service }} keeps dropping its state because its transactions fail
          remedy: Search its log for "drops its state". Look for brokers that are down or full, and for missing ACLs.
      - alert: SlipwayInternalErrors
        expr: >-
          sum by (installation, service) (
            (slipway_faults_total and on (installation, instance) process_uptime_seconds < 900)
            or increase(slipway_faults_total[15m])
          ) > 0
        labels: {severity: warning}
        annotations:
          summary: The {{ $labels.service }} failed on a cluster or a command
          remedy: This is a bug. The service's log has the cluster and the stack trace at level ERROR. Other clusters are not affected.
      - alert: SlipwayBreakersOpen
        expr: sum by (installation, service) (slipway_cluster_breakers{state!="closed"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Clusters that the {{ $labels.service }} cannot reach: {{ $value }}"
          remedy: If the inventory still reaches them, check this service's network policy and proxy settings.
      - alert: SlipwayDeadLetters
        expr: >-
          sum by (installation, service, cause) (
            (slipway_dead_letters_total and on (installation, instance) process_uptime_seconds < 1800)
            or increase(slipway_dead_letters_total[30m])
          ) > 0
        labels: {severity: warning}
        annotations:
          summary: The {{ $labels.service }} has written dead letters with the cause {{ $labels.cause }}
          remedy: The topic `slipway.dead-letters` gives each record's position and what is wrong with it.
      - alert: SlipwayWebhookFailing
        expr: max by (installation, receiver) (slipway_webhook_backlog_age_seconds) > 900
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Webhook {{ $labels.receiver }} is {{ $value | humanizeDuration }} behind
          remedy: "`GET /api/v1/webhooks` shows its last error. Its events wait in Kafka until `give-up-after`."
      - alert: SlipwayWebhookEventsLost
        expr: >-
          sum by (installation, receiver) (
            (slipway_webhook_events_total{outcome="given-up"} and on (installation, instance) process_uptime_seconds < 1800)
            or increase(slipway_webhook_events_total{outcome="given-up"}[30m])
          ) > 0
        labels: {severity: warning}
        annotations:
          summary: Events could not be delivered to webhook {{ $labels.receiver }}
          remedy: The topic `slipway.dead-letters` points to each event, with the receiver's response.
      - alert: SlipwayApiErrors
        expr: >-
          sum by (installation) (rate(http_server_requests_seconds_count{installation!="", service="gateway", status=~"5..", uri!~"/actuator.*"}[10m]))
          / sum by (installation) (rate(http_server_requests_seconds_count{installation!="", service="gateway", uri!~"/actuator.*"}[10m]))
          > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The gateway fails {{ $value | humanizePercentage }} of its requests
          remedy: Each error response names its cause. Most often Kafka, a service or a cluster is unavailable.
