package dev.slipway.server.resources;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.api.Change;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.server.gitops.FleetView;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the records of a small fleet, in which the namespace retail has asked for the work. */
final class Fleet {
    static final Instant NOW = Instant.parse("2027-01-04T12:00:00Z");
    static final String NAME = "retail.kubernetes";
    static final String OWNER = "api-token:namespace.retail.0123456789";
    private static final String UPGRADE = "\"action\": {\"type\": \"upgrade\", \"version\": \"%s\"}";

    private Fleet() {}

    static FleetView of(StateRecord... records) {
        FleetView fleet = new FleetView();
        Stream.of(records).forEach(record -> fleet.apply(new Change.Published(record)));
        return fleet;
    }

    static CustomResource resource(ResourceKind kind, long generation, ResourceStatus status) {
        return new CustomResource(
                new CustomResource.Id(kind, "retail", "kubernetes"),
                new CustomResource.Input("uid", generation, "edge", "{}"),
                "1",
                List.of(),
                false,
                status);
    }

    static Rollout rollout(Rollout.State state, @Nullable ReasonCode why, int active) {
        return rollout(new Requester(OWNER, null), state, why, active);
    }

    /** {@code why} is what a running rollout waits for, and otherwise the cause of its state. */
    static Rollout rollout(Requester by, Rollout.State state, @Nullable ReasonCode why, int active) {
        Reason reason = why == null ? null : Reason.of(why, "because");
        boolean waits = state == Rollout.State.RUNNING;
        RolloutSpec spec = Json.MAPPER.readValue(
                "{\"name\": \"" + NAME + "\", " + UPGRADE.formatted("v1.33.7+k3s1") + "}", RolloutSpec.class);
        return new Rollout(
                "r-1",
                "id",
                "edge",
                spec,
                by,
                state,
                waits ? null : reason,
                Wait.after(null, waits ? reason : null, NOW),
                new Rollout.Progress(3, 1, active, 0, 0),
                Rollout.Baseline.NONE,
                List.of(),
                null,
                List.of(),
                List.of(),
                NOW,
                null,
                null,
                null,
                1,
                List.of(),
                null,
                null,
                null,
                null);
    }

    static CampaignSpec campaignSpec(String version) {
        return Json.MAPPER.readValue(
                "{\"name\": \"" + NAME + "\", \"rollout\": {" + UPGRADE.formatted(version) + "}}", CampaignSpec.class);
    }

    static Campaign campaign(Campaign.State state) {
        return new Campaign(
                "c-1",
                campaignSpec("v1.33.7+k3s1"),
                new Requester(OWNER, null),
                state,
                null,
                null,
                List.of(),
                Campaign.Progress.of(List.of()),
                List.of(),
                List.of(),
                NOW,
                NOW,
                null,
                1,
                List.of(),
                null,
                null);
    }

    static Cluster cluster(String name, String version) {
        NodeSummary nodes = Json.MAPPER.readValue("{\"versions\": {\"" + version + "\": 1}}", NodeSummary.class);
        return new Cluster(name, name, "https://edge.example", Map.of(), Policy.NONE, nodes, null, NOW, 1, null);
    }
}
