package dev.slipway.cli;

import dev.slipway.cli.terminal.StyledLine;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.api.Blocker;
import dev.slipway.contracts.api.ClusterStatus;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.control.RolloutControl;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records as the gateway would send them. */
public final class Samples {
    public static final Instant START = Instant.parse("2030-01-01T10:00:00Z");
    public static final RolloutSpec SPEC = RolloutSpec.of(new Action.Upgrade(Version.parse("v1.33.7+rke2r3"), null));
    public static final String CLUSTER = "c-1";

    private Samples() {}

    public static Rollout rollout(Rollout.State state, int done, int active, int failed) {
        return rollout("r-1", SPEC, state, new Rollout.Progress(4, done, active, failed, 0), 1);
    }

    public static Rollout rollout(
            String id, RolloutSpec spec, Rollout.State state, Rollout.Progress progress, long revision) {
        return new Rollout(
                id,
                CLUSTER,
                "edge",
                spec,
                new Requester("admin", null),
                state,
                null,
                null,
                progress,
                Rollout.Baseline.NONE,
                List.of(),
                null,
                List.of(),
                List.of(),
                START,
                START,
                null,
                state.isFinished() ? START.plusSeconds(185) : null,
                revision,
                Stream.of(
                                progress.failed() > 0 ? new RolloutControl.Retry(null) : new RolloutControl.Resume(),
                                new RolloutControl.Abort())
                        .filter(control -> state == Rollout.State.PAUSED
                                || (state == Rollout.State.RUNNING && control instanceof RolloutControl.Abort))
                        .map(control -> NextAction.of(id, control, null))
                        .toList(),
                null,
                null,
                null,
                null);
    }

    public static RolloutNode node(String name, RolloutNode.State state, @Nullable Reason cause, String... log) {
        return new RolloutNode(
                CLUSTER,
                "r-1",
                name,
                "uid",
                List.of(),
                null,
                null,
                0,
                "v1.33.5+rke2r1",
                state,
                1,
                null,
                cause,
                List.of(log),
                null,
                List.of(),
                List.of(),
                null,
                null,
                state == RolloutNode.State.FAILED
                        ? List.of(NextAction.of("r-1", new RolloutControl.Skip(name), null))
                        : List.of());
    }

    public static Token token(String node, TokenStep step, @Nullable Reason wait) {
        return new Token(
                "t-" + node,
                CLUSTER,
                "edge",
                "home",
                1,
                node,
                "uid",
                Token.Kind.ROLLOUT,
                "r-1",
                null,
                Requester.SLIPWAY,
                START,
                Duration.ZERO,
                null,
                null,
                null,
                step,
                Wait.after(null, wait, START),
                List.of(),
                null);
    }

    public static RolloutDetail detail(Rollout rollout, Token... tokens) {
        return new RolloutDetail(rollout, List.of(), List.of(tokens));
    }

    public static String text(List<StyledLine> lines) {
        return lines.stream().map(line -> line.text() + "\n").collect(Collectors.joining());
    }

    public static Cluster cluster(String name, Map<String, String> labels, @Nullable Wait problem, Node... nodes) {
        return new Cluster(
                name,
                name,
                "https://example",
                labels,
                Policy.NONE,
                NodeSummary.of(List.of(nodes)),
                problem,
                START,
                1,
                null);
    }

    public static Node clusterNode(String cluster, String name, String version, boolean cordoned, NodeRole... roles) {
        return new Node(cluster, name, "uid", List.of(roles), version, null, true, null, cordoned, null, Map.of(), 1);
    }

    public static ClusterStatus status(Cluster cluster, List<Blocker> stuck, Token... tokens) {
        return new ClusterStatus(
                cluster,
                stuck,
                List.of(),
                List.of(),
                List.of(),
                List.of(tokens),
                List.of(),
                null,
                null,
                null,
                List.of(),
                List.of());
    }
}
