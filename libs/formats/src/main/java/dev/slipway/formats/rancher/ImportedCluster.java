package dev.slipway.formats.rancher;

import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Distribution;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.NodeGroup;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.formats.rollout.RequestedRollout;
import dev.slipway.formats.yaml.YamlField;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a Cluster of {@code management.cattle.io/v3}, which Rancher would turn into two Plans. */
public final class ImportedCluster {
    public static final String API_VERSION = "management.cattle.io/v3";

    /** Rancher's Plans force the drain, let it run until the Job's deadline, and select only Linux nodes. */
    private static final DrainOptions DRAIN = new DrainOptions(true, RolloutSpec.DEFAULT_NODE_TIMEOUT, true, false);

    private static final Selector LINUX = Selector.parse("kubernetes.io/os!=windows");

    private ImportedCluster() {}

    public static Optional<RequestedRollout> read(YamlField document) {
        int before = document.errors();
        YamlField spec = document.get("spec").required();
        List<Distribution> given = Stream.of(Distribution.RKE2, Distribution.K3S)
                .filter(each -> spec.get(each.wireName() + "Config").isPresent())
                .toList();
        if (given.size() > 1) {
            spec.error("has both k3sConfig and rke2Config");
        } else if (given.isEmpty()) {
            document.note("skipped this Cluster, which has neither k3sConfig nor rke2Config");
        }
        if (given.size() != 1) {
            return Optional.empty();
        }
        Distribution distribution = given.getFirst();
        String strategyName = distribution.wireName() + "upgradeStrategy";
        YamlField config = spec.get(distribution.wireName() + "Config").only("kubernetesVersion", strategyName);
        YamlField target = config.get("kubernetesVersion").required();
        Optional<Version> version = target.as(RancherVersions::parse);
        version.filter(parsed -> parsed.distribution() != distribution)
                .ifPresent(parsed -> target.error(parsed + " is not a release of " + distribution.title()));
        YamlField strategy = config.get(strategyName)
                .only("serverConcurrency", "workerConcurrency", "drainServerNodes", "drainWorkerNodes");
        if (concurrency(strategy.get("serverConcurrency")).amount() > 1) {
            strategy.get("serverConcurrency").note("servers go one at a time, whatever this says");
        }
        List<NodeGroup> groups = List.of(
                group(NodeGroup.Kind.SERVERS, null, strategy.get("drainServerNodes")),
                group(
                        NodeGroup.Kind.WORKERS,
                        concurrency(strategy.get("workerConcurrency")),
                        strategy.get("drainWorkerNodes")));
        // The display name is preferred, because Rancher generates metadata.name.
        Optional<String> name = spec.get("displayName")
                .text()
                .filter(shown -> !shown.isEmpty())
                .or(() -> document.get("metadata").get("name").required().text());
        return document.build(
                before,
                () -> new RequestedRollout(
                        Cluster.checkName(name.orElseThrow()),
                        RolloutSpec.builder(new Action.Upgrade(version.orElseThrow(), null))
                                .name(name.orElseThrow())
                                .selector(LINUX)
                                .groups(groups)
                                .build(),
                        document));
    }

    private static Concurrency concurrency(YamlField field) {
        return field.integer()
                .flatMap(count -> field.attempt(() -> Concurrency.of(Math.clamp(count, Integer.MIN_VALUE, 999_999))))
                .orElse(Concurrency.ONE);
    }

    private static NodeGroup group(NodeGroup.Kind tier, @Nullable Concurrency concurrency, YamlField drains) {
        return new NodeGroup(
                tier.wireName(),
                tier,
                null,
                false,
                concurrency,
                drains.flag(false) ? DRAIN : DrainOptions.NONE,
                null,
                null,
                null,
                null,
                Map.of(),
                null);
    }
}
