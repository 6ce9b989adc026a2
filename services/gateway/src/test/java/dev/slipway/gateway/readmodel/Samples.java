package dev.slipway.gateway.readmodel;

import dev.slipway.contracts.Requester;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.token.Token;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Builds state records for tests. Only the fields that the read model uses are parameters. */
final class Samples {

    private Samples() {}

    static Cluster cluster(String id, String name, long revision, Node... nodes) {
        return new Cluster(
                id, name, "", Map.of(), Policy.NONE, NodeSummary.of(List.of(nodes)), null, at(0), revision, null);
    }

    static Node node(String clusterId, String name, boolean ready) {
        return new Node(clusterId, name, name, List.of(), "", null, ready, null, false, null, Map.of(), 1);
    }

    /** Returns a rollout in cluster {@code c}, which is running unless {@code finished} is given. */
    static Rollout rollout(String id, int created, Integer finished) {
        RolloutSpec spec = RolloutSpec.of(new Action.Upgrade(Version.parse("v1.33.7+k3s1"), null));
        return new Rollout(
                id,
                "c",
                "edge",
                spec,
                Requester.SLIPWAY,
                finished == null ? Rollout.State.RUNNING : Rollout.State.SUCCEEDED,
                null,
                null,
                new Rollout.Progress(0, 0, 0, 0, 0),
                Rollout.Baseline.NONE,
                List.of(),
                null,
                List.of(),
                List.of(),
                at(created),
                null,
                null,
                finished == null ? null : at(finished),
                1,
                List.of(),
                null,
                null,
                null,
                null);
    }

    static RolloutNode rolloutNode(String rolloutId, String name, RolloutNode.State state, NodeRole... roles) {
        return new RolloutNode(
                "c",
                rolloutId,
                name,
                name,
                List.of(roles),
                null,
                null,
                0,
                "",
                state,
                1,
                null,
                null,
                List.of(),
                null,
                List.of(),
                List.of(),
                null,
                null,
                List.of());
    }

    static Token token(String rolloutId, String node) {
        return new Token(
                "t-" + node,
                "c",
                "edge",
                "home",
                1,
                node,
                node,
                Token.Kind.ROLLOUT,
                rolloutId,
                null,
                Requester.SLIPWAY,
                at(0),
                Duration.ZERO,
                null,
                null,
                null,
                TokenStep.DRAIN,
                null,
                List.of(),
                null);
    }

    private static Instant at(int second) {
        return Instant.ofEpochSecond(second);
    }
}
