package dev.slipway.gateway.commands;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.contracts.Requester;
import dev.slipway.contracts.api.CampaignRequest;
import dev.slipway.contracts.api.RolloutRequest;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.gateway.readmodel.FleetReadModel;
import dev.slipway.runtime.crypto.Cipher;
import dev.slipway.runtime.kafka.DecodedRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class VersionSuffixCheckTest {
    private static final CommandContext ADMIN = CommandContext.preauthorized(Requester.SLIPWAY);
    private static final RolloutSpec BARE = RolloutSpec.of(new Action.Upgrade(Version.parse("v1.33.7"), null));

    private final FleetReadModel readModel = new FleetReadModel(() -> false);
    private final CommandDispatcher dispatcher = new CommandDispatcher(
            command -> {
                throw new IllegalStateException("sent to the planner");
            },
            readModel,
            Duration.ZERO,
            null,
            command -> {});

    @Test
    void suggestsTheFirstReleaseOfTheClustersDistribution() {
        addCluster("edge", "v1.33.5+k3s2");

        assertThatThrownBy(this::previewForEdge)
                .hasMessage("v1.33.7 names no release of K3s: did you mean v1.33.7+k3s1?");
    }

    @Test
    void prefersToSuggestAReleaseThatTheFleetRuns() {
        addCluster("edge", "v1.33.5+rke2r1");
        addCluster("canary", "v1.33.7+rke2r3");
        addCluster("other", "v1.33.7+k3s4");

        assertThatThrownBy(this::previewForEdge).hasMessageEndingWith("did you mean v1.33.7+rke2r3?");
    }

    @Test
    void suggestsOneReleasePerDistributionForACampaign() {
        addCluster("edge", "v1.33.5+k3s1");
        addCluster("core", "v1.33.5+rke2r1");
        CampaignSpec spec = CampaignSpec.withDefaults(
                null, null, null, BARE, null, null, false, null, null, null, null, 0, null, null);

        assertThatThrownBy(() -> new CampaignCommandService(dispatcher, readModel, new Cipher(Cipher.newKey()))
                        .preview(new CampaignRequest(spec, false, null), ADMIN))
                .hasMessageEndingWith("did you mean v1.33.7+rke2r1 and v1.33.7+k3s1?");
    }

    @Test
    void plainKubernetesHasNoSuffix() {
        addCluster("edge", "v1.33.5");

        assertThatThrownBy(this::previewForEdge).hasMessage("sent to the planner");
    }

    private void previewForEdge() throws InterruptedException {
        new RolloutCommandService(dispatcher, readModel, new Cipher(Cipher.newKey()))
                .preview("edge", new RolloutRequest(BARE, List.of(), false, List.of()), ADMIN);
    }

    private void addCluster(String name, String version) {
        var nodes = new NodeSummary(1, 1, 1, Map.of(version, 1), 1);
        readModel.apply(List.of(new DecodedRecord.Value(
                new Cluster(name, name, "", Map.of(), Policy.NONE, nodes, null, Instant.EPOCH, 1, null))));
    }
}
