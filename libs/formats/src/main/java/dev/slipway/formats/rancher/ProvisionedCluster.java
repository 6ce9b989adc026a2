package dev.slipway.formats.rancher;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.NodeGroup;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.formats.rollout.RequestedRollout;
import dev.slipway.formats.yaml.YamlField;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the version and upgrade strategy of a Cluster of {@code provisioning.cattle.io/v1}. */
public final class ProvisionedCluster {
    public static final String API_VERSION = "provisioning.cattle.io/v1";

    private static final Pattern CONCURRENCY = Pattern.compile("(\\d{1,6})(%?)");

    private ProvisionedCluster() {}

    public static Optional<RequestedRollout> read(YamlField document) {
        int before = document.errors();
        YamlField spec = document.get("spec").required().rejectTyposOf("kubernetesVersion", "rkeConfig");
        YamlField config = spec.get("rkeConfig").rejectTyposOf("upgradeStrategy");
        if (!spec.get("kubernetesVersion").isPresent() && !config.isPresent()) {
            document.note("skipped this Cluster, which Rancher does not provision; an imported one has its version in "
                    + ImportedCluster.API_VERSION);
            return Optional.empty();
        }
        Optional<String> name = document.get("metadata").get("name").required().as(Cluster::checkName);
        Optional<Version> version = spec.get("kubernetesVersion").required().as(RancherVersions::parse);
        YamlField strategy = config.get("upgradeStrategy")
                .only("controlPlaneConcurrency", "workerConcurrency", "controlPlaneDrainOptions", "workerDrainOptions");
        YamlField forServers = strategy.get("controlPlaneConcurrency");
        if (!concurrency(forServers).equals(Concurrency.ONE)) {
            forServers.note("servers go one at a time, whatever this says");
        }
        YamlField forWorkers = strategy.get("workerConcurrency");
        Concurrency workers = concurrency(forWorkers);
        if (workers.percent() && workers.amount() == 100) {
            forWorkers.warn("every worker of a zone goes out at once"
                    + (forWorkers.text().equals(Optional.of("0")) ? ": here 0 means unlimited" : ""));
        }
        Optional<NodeGroup> serverGroup =
                new DrainOptionsReader(strategy.get("controlPlaneDrainOptions")).group(NodeGroup.Kind.SERVERS, null);
        Optional<NodeGroup> workerGroup =
                new DrainOptionsReader(strategy.get("workerDrainOptions")).group(NodeGroup.Kind.WORKERS, workers);
        Stream.of(
                        "provisionGeneration",
                        "rotateCertificates",
                        "etcdSnapshotCreate",
                        "etcdSnapshotRestore",
                        "rotateEncryptionKeys")
                .map(config::get)
                .filter(YamlField::isPresent)
                .forEach(request -> request.note("is a request to Rancher, and Slipway does not act on it"));
        return document.build(
                before,
                () -> new RequestedRollout(
                        name.orElseThrow(),
                        RolloutSpec.builder(new Action.Upgrade(version.orElseThrow(), null))
                                .name(name.orElseThrow())
                                .groups(List.of(serverGroup.orElseThrow(), workerGroup.orElseThrow()))
                                .build(),
                        document));
    }

    private static Concurrency concurrency(YamlField field) {
        return field.as(text -> {
                    Matcher parts = CONCURRENCY.matcher(text.isEmpty() ? "1" : text);
                    if (!parts.matches()) {
                        throw new IllegalArgumentException(
                                "'" + MessageText.excerpt(text, 20)
                                        + "' is not a concurrency: expected a count like 2, a share like 25%, or 0 for unlimited");
                    }
                    int amount = Integer.parseInt(parts.group(1));
                    boolean percent = !parts.group(2).isEmpty();
                    return amount == 0 && !percent
                            ? new Concurrency(100, true, false, false)
                            : new Concurrency(amount, percent, percent, false);
                })
                .orElse(Concurrency.ONE);
    }
}
