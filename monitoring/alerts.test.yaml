# Run with `promtool test rules`. Each case checks one time at which its alert is silent, and one at which it fires once.
rule_files: [alerts.yaml]
evaluation_interval: 1m
tests:
  - name: a token that grows old is one alert for two gateways, and a hold's is none
    interval: 1m
    input_series:
      - {series: 'slipway_token_oldest_age_seconds{installation="i", kind="rollout", instance="a"}', values: 0+60x70}
      - {series: 'slipway_token_oldest_age_seconds{installation="i", kind="rollout", instance="b"}', values: 0+60x70}
      - {series: 'slipway_token_oldest_age_seconds{installation="i", kind="hold", instance="a"}', values: 9000x70}
    promql_expr_test:
      - {expr: 'ALERTS{alertname="SlipwayNodeOutTooLong", alertstate="firing"}', eval_time: 60m}
      - expr: 'ALERTS{alertname="SlipwayNodeOutTooLong", alertstate="firing"}'
        eval_time: 67m
        exp_samples:
          - {labels: 'ALERTS{alertname="SlipwayNodeOutTooLong", alertstate="firing", severity="critical", installation="i"}', value: 1}

  - name: a failed node
    interval: 1m
    input_series:
      - {series: 'slipway_cluster_nodes_failed{installation="i", cluster_name="edge", instance="a"}', values: 0x4 1x9}
      - {series: 'slipway_cluster_nodes_failed{installation="i", cluster_name="edge", instance="b"}', values: 0x4 1x9}
    promql_expr_test:
      - {expr: 'ALERTS{alertname="SlipwayNodeFailed", alertstate="firing"}', eval_time: 4m}
      - expr: 'ALERTS{alertname="SlipwayNodeFailed", alertstate="firing"}'
        eval_time: 7m
        exp_samples:
          - {labels: 'ALERTS{alertname="SlipwayNodeFailed", alertstate="firing", severity="warning", installation="i", cluster_name="edge"}', value: 1}

  - name: a rollout that frees itself is no alert, and one that stays stuck is
    interval: 1m
    input_series:
      - {series: 'slipway_cluster_rollouts_stuck{installation="i", cluster_name="edge", instance="a"}', values: 1x10 0x4 1x20}
      - {series: 'slipway_cluster_rollouts_stuck{installation="i", cluster_name="edge", instance="b"}', values: 1x10 0x4 1x20}
    promql_expr_test:
      - {expr: 'ALERTS{alertname="SlipwayRolloutStuck", alertstate="firing"}', eval_time: 20m}
      - expr: 'ALERTS{alertname="SlipwayRolloutStuck", alertstate="firing"}'
        eval_time: 33m
        exp_samples:
          - {labels: 'ALERTS{alertname="SlipwayRolloutStuck", alertstate="firing", severity="warning", installation="i", cluster_name="edge"}', value: 1}

  - name: a pause of a day
    interval: 1m
    input_series:
      - {series: 'slipway_rollouts{installation="i", state="paused", instance="a"}', values: 1x1500}
      - {series: 'slipway_rollouts{installation="i", state="paused", instance="b"}', values: 1x1500}
    promql_expr_test:
      - {expr: 'ALERTS{alertname="SlipwayRolloutLeftPaused", alertstate="firing"}', eval_time: 23h}
      - expr: 'ALERTS{alertname="SlipwayRolloutLeftPaused", alertstate="firing"}'
        eval_time: 24h5m
        exp_samples:
          - {labels: 'ALERTS{alertname="SlipwayRolloutLeftPaused", alertstate="firing", severity="info", installation="i"}', value: 1}

  - name: an overdue hold
    interval: 1m
    input_series:
      - {series: 'slipway_cluster_holds_overdue{installation="i", cluster_name="edge", instance="a"}', values: 1x20}
      - {series: 'slipway_cluster_holds_overdue{installation="i", cluster_name="edge", instance="b"}', values: 1x20}
    promql_expr_test:
      - {expr: 'ALERTS{alertname="SlipwayHoldOverdue", alertstate="firing"}', eval_time: 10m}
      - expr: 'ALERTS{alertname="SlipwayHoldOverdue", alertstate="firing"}'
        eval_time: 16m
        exp_samples:
          - {labels: 'ALERTS{alertname="SlipwayHoldOverdue", alertstate="firing", severity="warning", installation="i", cluster_name="edge"}', value: 1}

  - name: a halted campaign
    interval: 1m
    input_series:
      - {series: 'slipway_campaigns{installation="i", state="halted", instance="a"}', values: 0x4 1x9}
      - {series: 'slipway_campaigns{installation="i", state="halted", instance="b"}', values: 0x4 1x9}
    promql_expr_test:
      - {expr: 'ALERTS{alertname="SlipwayCampaignHalted", alertstate="firing"}', eval_time: 4m}
      - expr: 'ALERTS{alertname="SlipwayCampaignHalted", alertstate="firing"}'
        eval_time: 7m
        exp_samples:
          - {labels: 'ALERTS{alertname="SlipwayCampaignHalted", alertstate="firing", severity="warning", installation="i"}', value: 1}

  - name: a cluster that is away for longer than a restart
    interval: 1m
    input_series:
      - {series: 'slipway_cluster_unreachable{installation="i", cluster_name="edge", instance="a"}', values: 1x5 0x4 1x20}
      - {series: 'slipway_cluster_unreachable{installation="i", cluster_name="edge", instance="b"}', values: 1x5 0x4 1x20}
    promql_expr_test:
      - {expr: 'ALERTS{alertname="SlipwayClustersUnreachable", alertstate="firing"}', eval_time: 15m}
      - expr: 'ALERTS{alertname="SlipwayClustersUnreachable", alertstate="firing"}'
        eval_time: 28m
        exp_samples:
          - {labels: 'ALERTS{alertname="SlipwayClustersUnreachable", alertstate="firing", severity="warning", installation="i", cluster_name="edge"}', value: 1}

  - name: a restore is told, and a planner's restart is none
    interval: 1m
    input_series:
      - {series: 'slipway_events_total{installation="i", type="restore.detected", instance="a"}', values: 3x4 0x4 1x5}
    promql_expr_test:
      - {expr: 'ALERTS{alertname="SlipwayRestoreDetected", alertstate="firing"}', eval_time: 8m}
      - expr: 'ALERTS{alertname="SlipwayRestoreDetected", alertstate="firing"}'
        eval_time: 11m
        exp_samples:
          - {labels: 'ALERTS{alertname="SlipwayRestoreDetected", alertstate="firing", severity="warning", installation="i"}', value: 1}

  - name: what a process counted before its first scrape is told, and not for ever
    interval: 1m
    input_series:
      - {series: 'process_uptime_seconds{installation="i", service="gateway", instance="a"}', values: 20+60x40}
      - {series: 'slipway_events_total{installation="i", service="planner", type="restore.detected", instance="a"}', values: 1x40}
      - {series: 'slipway_faults_total{installation="i", service="planner", instance="a"}', values: 1x40}
      - {series: 'slipway_dead_letters_total{installation="i", service="planner", cause="damaged", instance="a"}', values: 1x40}
      - {series: 'slipway_webhook_events_total{installation="i", receiver="cmdb", outcome="given-up", instance="a"}', values: 1x40}
    promql_expr_test:
      - expr: 'count by (alertname) (ALERTS{alertname!="SlipwayMetricsMissing", alertstate="firing"})'
        eval_time: 2m
        exp_samples:
          - {labels: '{alertname="SlipwayRestoreDetected"}', value: 1}
          - {labels: '{alertname="SlipwayInternalErrors"}', value: 1}
          - {labels: '{alertname="SlipwayDeadLetters"}', value: 1}
          - {labels: '{alertname="SlipwayWebhookEventsLost"}', value: 1}
      - {expr: 'ALERTS{alertname!="SlipwayMetricsMissing", alertstate="firing"}', eval_time: 35m}

  - name: nothing is scraped any more
    interval: 1m
    input_series:
      - {series: 'slipway_partitions{installation="i", service="planner", instance="a"}', values: 12x5 stale}
    promql_expr_test:
      - {expr: 'ALERTS{alertname="SlipwayMetricsMissing", alertstate="firing"}', eval_time: 10m}
      - expr: 'ALERTS{alertname="SlipwayMetricsMissing", alertstate="firing"}'
        eval_time: 17m
        exp_samples:
          - {labels: 'ALERTS{alertname="SlipwayMetricsMissing", alertstate="firing", severity="critical"}', value: 1}

  - name: a service is down only when its last replica is
    interval: 1m
    input_series:
      - {series: 'slipway_partitions{installation="i", service="planner", instance="a"}', values: 12x2 stale}
      - {series: 'slipway_partitions{installation="i", service="planner", instance="b"}', values: 12x15 stale}
    promql_expr_test:
      - {expr: 'ALERTS{alertname="SlipwayServiceDown", alertstate="firing"}', eval_time: 15m}
      - expr: 'ALERTS{alertname="SlipwayServiceDown", alertstate="firing"}'
        eval_time: 22m
        exp_samples:
          - {labels: 'ALERTS{alertname="SlipwayServiceDown", alertstate="firing", severity="critical", installation="i", service="planner"}', value: 1}

  - name: the replicas' partitions have to add up
    interval: 1m
    input_series:
      - {series: 'slipway_partitions{installation="i", service="planner", instance="a"}', values: 12x30}
      - {series: 'slipway_partitions{installation="i", service="planner", instance="b"}', values: 12x30}
      - {series: 'slipway_partitions_owned{installation="i", service="planner", instance="a"}', values: 6x30}
      - {series: 'slipway_partitions_owned{installation="i", service="planner", instance="b"}', values: 6x10 0x19}
    promql_expr_test:
      - {expr: 'ALERTS{alertname="SlipwayPartitionsUnowned", alertstate="firing"}', eval_time: 10m}
      - expr: 'ALERTS{alertname="SlipwayPartitionsUnowned", alertstate="firing"}'
        eval_time: 17m
        exp_samples:
          - {labels: 'ALERTS{alertname="SlipwayPartitionsUnowned", alertstate="firing", severity="critical", installation="i", service="planner"}', value: 1}

  - name: a partition stalls
    interval: 1m
    input_series:
      - {series: 'slipway_partitions_stalled{installation="i", instance="a"}', values: 0 0 1 1}
    promql_expr_test:
      - {expr: 'ALERTS{alertname="SlipwayPartitionsStalled", alertstate="firing"}', eval_time: 1m}
      - expr: 'ALERTS{alertname="SlipwayPartitionsStalled", alertstate="firing"}'
        eval_time: 2m
        exp_samples:
          - {labels: 'ALERTS{alertname="SlipwayPartitionsStalled", alertstate="firing", severity="critical", installation="i"}', value: 1}

  - name: the disk fills up
    interval: 1m
    input_series:
      - {series: 'slipway_disk_free_bytes{installation="i", instance="a"}', values: 3e8 3e8 2e8 2e8 2e8}
    promql_expr_test:
      - {expr: 'ALERTS{alertname="SlipwayDiskLow", alertstate="firing"}', eval_time: 1m}
      - expr: 'ALERTS{alertname="SlipwayDiskLow", alertstate="firing"}'
        eval_time: 4m
        exp_samples:
          - {labels: 'ALERTS{alertname="SlipwayDiskLow", alertstate="firing", severity="warning", installation="i"}', value: 1}

  - name: one gateway is cut off from Kafka
    interval: 1m
    input_series:
      - {series: 'slipway_views_age_seconds{installation="i", instance="a"}', values: 0x20}
      - {series: 'slipway_views_age_seconds{installation="i", instance="b"}', values: 0x4 0+60x15}
    promql_expr_test:
      - {expr: 'ALERTS{alertname="SlipwayViewsStale", alertstate="firing"}', eval_time: 8m}
      - expr: 'ALERTS{alertname="SlipwayViewsStale", alertstate="firing"}'
        eval_time: 13m
        exp_samples:
          - {labels: 'ALERTS{alertname="SlipwayViewsStale", alertstate="firing", severity="critical", installation="i", instance="b"}', value: 1}

  - name: lag is not added up over replicas
    interval: 1m
    input_series:
      - {series: 'slipway_consumer_lag_records{installation="i", service="planner", consumer="work", instance="a"}', values: 600x30}
      - {series: 'slipway_consumer_lag_records{installation="i", service="planner", consumer="work", instance="b"}', values: 600x12 5000x17}
    promql_expr_test:
      - {expr: 'ALERTS{alertname="SlipwayConsumerLagging", alertstate="firing"}', eval_time: 12m}
      - expr: 'ALERTS{alertname="SlipwayConsumerLagging", alertstate="firing"}'
        eval_time: 25m
        exp_samples:
          - {labels: 'ALERTS{alertname="SlipwayConsumerLagging", alertstate="firing", severity="warning", installation="i", service="planner", consumer="work", instance="b"}', value: 1}

  - name: a machine hangs
    interval: 1m
    input_series:
      - {series: 'slipway_backlog_age_seconds{installation="i", service="planner", instance="a"}', values: 0+60x20}
    promql_expr_test:
      - {expr: 'ALERTS{alertname="SlipwayClusterBacklog", alertstate="firing"}', eval_time: 8m}
      - expr: 'ALERTS{alertname="SlipwayClusterBacklog", alertstate="firing"}'
        eval_time: 12m
        exp_samples:
          - {labels: 'ALERTS{alertname="SlipwayClusterBacklog", alertstate="firing", severity="warning", installation="i", service="planner"}', value: 1}

  - name: reloads are added up over replicas
    interval: 1m
    input_series:
      - {series: 'slipway_reloads_total{installation="i", service="planner", instance="a"}', values: 0 1x20 2 3 4 5x5}
      - {series: 'slipway_reloads_total{installation="i", service="planner", instance="b"}', values: 0 1x20 2 3 4 5x5}
    promql_expr_test:
      - {expr: 'ALERTS{alertname="SlipwayReloading", alertstate="firing"}', eval_time: 10m}
      - expr: 'ALERTS{alertname="SlipwayReloading", alertstate="firing"}'
        eval_time: 26m
        exp_samples:
          - {labels: 'ALERTS{alertname="SlipwayReloading", alertstate="firing", severity="warning", installation="i", service="planner"}', value: 1}

  - name: an internal error
    interval: 1m
    input_series:
      - {series: 'slipway_faults_total{installation="i", service="planner", instance="a"}', values: 0x5 1x5}
    promql_expr_test:
      - {expr: 'ALERTS{alertname="SlipwayInternalErrors", alertstate="firing"}', eval_time: 5m}
      - expr: 'ALERTS{alertname="SlipwayInternalErrors", alertstate="firing"}'
        eval_time: 7m
        exp_samples:
          - {labels: 'ALERTS{alertname="SlipwayInternalErrors", alertstate="firing", severity="warning", installation="i", service="planner"}', value: 1}

  - name: a breaker that keeps trying is still not closed
    interval: 1m
    input_series:
      - {series: 'slipway_cluster_breakers{installation="i", service="planner", state="closed", instance="a"}', values: 9x30}
      - {series: 'slipway_cluster_breakers{installation="i", service="planner", state="open", instance="a"}', values: 0x4 1x9 0 1x9}
      - {series: 'slipway_cluster_breakers{installation="i", service="planner", state="half-open", instance="a"}', values: 0x14 1 0x9}
    promql_expr_test:
      - {expr: 'ALERTS{alertname="SlipwayBreakersOpen", alertstate="firing"}', eval_time: 17m}
      - expr: 'ALERTS{alertname="SlipwayBreakersOpen", alertstate="firing"}'
        eval_time: 22m
        exp_samples:
          - {labels: 'ALERTS{alertname="SlipwayBreakersOpen", alertstate="firing", severity="warning", installation="i", service="planner"}', value: 1}

  - name: a dead letter
    interval: 1m
    input_series:
      - {series: 'slipway_dead_letters_total{installation="i", service="planner", cause="damaged", instance="a"}', values: 0x5 1x5}
    promql_expr_test:
      - {expr: 'ALERTS{alertname="SlipwayDeadLetters", alertstate="firing"}', eval_time: 5m}
      - expr: 'ALERTS{alertname="SlipwayDeadLetters", alertstate="firing"}'
        eval_time: 7m
        exp_samples:
          - {labels: 'ALERTS{alertname="SlipwayDeadLetters", alertstate="firing", severity="warning", installation="i", service="planner", cause="damaged"}', value: 1}

  - name: a webhook falls behind on one replica
    interval: 1m
    input_series:
      - {series: 'slipway_webhook_backlog_age_seconds{installation="i", receiver="cmdb", instance="a"}', values: 0x30}
      - {series: 'slipway_webhook_backlog_age_seconds{installation="i", receiver="cmdb", instance="b"}', values: 0+60x30}
    promql_expr_test:
      - {expr: 'ALERTS{alertname="SlipwayWebhookFailing", alertstate="firing"}', eval_time: 15m}
      - expr: 'ALERTS{alertname="SlipwayWebhookFailing", alertstate="firing"}'
        eval_time: 22m
        exp_samples:
          - {labels: 'ALERTS{alertname="SlipwayWebhookFailing", alertstate="firing", severity="warning", installation="i", receiver="cmdb"}', value: 1}

  - name: an event is given up on
    interval: 1m
    input_series:
      - {series: 'slipway_webhook_events_total{installation="i", receiver="cmdb", outcome="delivered", instance="a"}', values: 0+5x10}
      - {series: 'slipway_webhook_events_total{installation="i", receiver="cmdb", outcome="given-up", instance="a"}', values: 0x5 1x5}
    promql_expr_test:
      - {expr: 'ALERTS{alertname="SlipwayWebhookEventsLost", alertstate="firing"}', eval_time: 5m}
      - expr: 'ALERTS{alertname="SlipwayWebhookEventsLost", alertstate="firing"}'
        eval_time: 7m
        exp_samples:
          - {labels: 'ALERTS{alertname="SlipwayWebhookEventsLost", alertstate="firing", severity="warning", installation="i", receiver="cmdb"}', value: 1}

  - name: failed probes are no API errors
    interval: 1m
    input_series:
      - {series: 'http_server_requests_seconds_count{installation="i", service="gateway", uri="/actuator/health/**", status="503", instance="a"}', values: 0+90x40}
      - {series: 'http_server_requests_seconds_count{installation="i", service="gateway", uri="/api/v1/clusters", status="200", instance="a"}', values: 0+10x40}
      - {series: 'http_server_requests_seconds_count{installation="i", service="gateway", uri="/api/v1/clusters", status="503", instance="a"}', values: 0x15 0+10x24}
    promql_expr_test:
      - {expr: 'ALERTS{alertname="SlipwayApiErrors", alertstate="firing"}', eval_time: 15m}
      - expr: 'ALERTS{alertname="SlipwayApiErrors", alertstate="firing"}'
        eval_time: 35m
        exp_samples:
          - {labels: 'ALERTS{alertname="SlipwayApiErrors", alertstate="firing", severity="warning", installation="i"}', value: 1}

  - name: a figure in a summary is not doubled by a second gateway
    interval: 1m
    input_series:
      - {series: 'slipway_cluster_rollouts_stuck{installation="i", cluster_name="edge", instance="a"}', values: 3x20}
      - {series: 'slipway_cluster_rollouts_stuck{installation="i", cluster_name="edge", instance="b"}', values: 3x20}
    alert_rule_test:
      - alertname: SlipwayRolloutStuck
        eval_time: 16m
        exp_alerts:
          - exp_labels: {installation: i, cluster_name: edge, severity: warning}
            exp_annotations:
              summary: "Stuck rollouts of edge that need an operator: 3"
              remedy: "`slipway status` shows the cause of each, and the command that helps."
