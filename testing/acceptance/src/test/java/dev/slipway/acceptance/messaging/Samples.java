package dev.slipway.acceptance.messaging;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignMember;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Builds sample state records for tests that fake a service. */
public final class Samples {

    static final RolloutSpec SPEC = RolloutSpec.of(new Action.Upgrade(Version.parse("v1.33.7+k3s1"), null));

    private Samples() {}

    public static Cluster cluster(String id, String name, long revision, Node... nodes) {
        return cluster(id, name, Map.of("site", name), revision, nodes);
    }

    public static Cluster cluster(String id, String name, Map<String, String> labels, long revision, Node... nodes) {
        return new Cluster(
                id,
                name,
                "https://127.0.0.1:6443",
                labels,
                Policy.NONE,
                NodeSummary.of(List.of(nodes)),
                null,
                Instant.EPOCH,
                revision,
                null);
    }

    static Node node(String clusterId, String name) {
        return new Node(
                clusterId, name, "uid-" + name, List.of(), "v1.33.6+k3s1", null, true, null, false, null, Map.of(), 1);
    }

    static Rollout rollout(Cluster cluster, Rollout.State state, long revision) {
        return new Rollout(
                ShortId.of(cluster.id()),
                cluster.id(),
                cluster.name(),
                SPEC,
                Requester.SLIPWAY,
                state,
                null,
                null,
                new Rollout.Progress(1, 0, 1, 0, 0),
                Rollout.Baseline.NONE,
                List.of(),
                null,
                List.of(),
                List.of(),
                Instant.EPOCH,
                Instant.EPOCH,
                null,
                null,
                revision,
                List.of(),
                null,
                null,
                null,
                null);
    }

    static Plan plan(Finding... findings) {
        return new Plan(
                SPEC,
                "rancher/k3s-upgrade:v1.33.7-k3s1",
                1,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                false,
                null,
                null,
                List.of(findings),
                null,
                List.of(),
                List.of());
    }

    static EventContext about(Cluster cluster) {
        return EventContext.cluster(Instant.now(), cluster.id(), cluster.name(), Requester.SLIPWAY);
    }

    static CampaignSpec campaignSpec(String name) {
        return Json.MAPPER.convertValue(Map.of("name", name, "rollout", SPEC), CampaignSpec.class);
    }

    static Campaign campaign(String name) {
        return new Campaign(
                Campaign.idOf(name),
                campaignSpec(name),
                Requester.SLIPWAY,
                Campaign.State.RUNNING,
                null,
                null,
                List.of(),
                Campaign.Progress.of(List.of()),
                List.of(),
                List.of(),
                Instant.EPOCH,
                Instant.EPOCH,
                null,
                1,
                List.of(),
                null,
                null);
    }

    static CampaignMember member(Campaign campaign, Cluster cluster) {
        return new CampaignMember(
                campaign.id(),
                cluster.id(),
                cluster.name(),
                Map.of(),
                "rest",
                1,
                null,
                CampaignMember.State.PENDING,
                null,
                null,
                0,
                false,
                null,
                Instant.EPOCH,
                List.of(),
                Map.of());
    }
}
