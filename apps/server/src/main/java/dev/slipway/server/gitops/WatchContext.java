package dev.slipway.server.gitops;

import dev.slipway.kubernetes.client.ClusterApi;

/**
 * What a watcher works with.
 *
 * @param api the cluster that holds the watched objects
 * @param clusterId that cluster's id
 * @param onChange has the watchers reconcile soon
 */
public record WatchContext(
        ClusterApi api, String clusterId, Gateways gateways, FleetView fleet, Lanes lanes, Runnable onChange) {}
