package dev.slipway.simulation;

import dev.slipway.audit.Audit;
import dev.slipway.audit.Violation;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Gates;
import dev.slipway.contracts.token.Hold;
import dev.slipway.contracts.token.Token;
import dev.slipway.executor.node.JobFacts.Phase;
import dev.slipway.simulation.ModelCluster.Cordon;
import dev.slipway.simulation.ModelCluster.JobObject;
import dev.slipway.simulation.ModelCluster.LeaseObject;
import dev.slipway.simulation.ModelCluster.NodeObject;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The liveness and cleanup checks, which run once the faults have stopped and the system is quiescent. */
record FinalStateChecks(ModelWorld world) {
    /** P6. Each unfinished rollout names a real blocker and its remedy. */
    void requireNamedBlockers() {
        for (ModelInstallation installation : world.installations) {
            List<Token> tokens = installation.plannerState().tokens();
            requireNamedBlockersOfHolds(installation, tokens);
            for (Rollout rollout : installation.unfinished()) {
                List<Reason> reasons = Stream.concat(
                                Stream.of(rollout.waiting()), tokens.stream().map(Token::waiting))
                        .filter(Objects::nonNull)
                        .map(Wait::reason)
                        .toList();
                boolean blocked = reasons.stream()
                        .anyMatch(reason -> reason.code() == ReasonCode.QUEUED
                                ? !installation.unfinished().getFirst().equals(rollout)
                                : isRealBlocker(installation, reason));
                boolean explained = rollout.state() == Rollout.State.PAUSED
                        ? (rollout.cause().code() == ReasonCode.OPERATOR_REQUEST
                                        || rollout.cause().remedy() != null)
                                && (tokens.stream().allMatch(token -> token.loan() != null) || blocked)
                        : blocked;
                SafetyInvariants.require(
                        explained,
                        "P6",
                        () -> rollout.id() + " of " + installation.id + " is " + rollout.state()
                                + " for no true reason: " + reasons + ", tokens " + tokens);
            }
        }
    }

    /**
     * Every node is upgraded, and Slipway has left no cordon, taint, mark or token behind. A suspended Job may remain, because
     * it can never run.
     */
    void requireCleanFinish(Version goal) {
        ModelCluster cluster = world.cluster;
        for (NodeObject node : cluster.nodes.values()) {
            SafetyInvariants.require(
                    node.cordon() != Cordon.SLIPWAY
                            && !cluster.dueTaints.containsKey(node.uid())
                            && (node.mark() == null || node.mark().isClosed()),
                    "P7",
                    () -> "left behind: " + node);
            SafetyInvariants.require(node.status().version().equals(goal), "P3", () -> "not upgraded: " + node);
        }
        for (JobObject job : cluster.jobs.values()) {
            // The documented limit: with its Node and the ledger both gone, nothing records the Job's token.
            boolean orphaned = cluster.ledgerLostAt > 0
                    && cluster.nodes.values().stream()
                            .noneMatch(node -> node.uid().equals(job.token().nodeUid()));
            SafetyInvariants.require(
                    job.phase() == Phase.SUSPENDED || (orphaned && !job.mayAct()), "P2", () -> "left behind: " + job);
        }
        for (ModelInstallation installation : world.installations) {
            SafetyInvariants.require(
                    installation.unfinished().isEmpty()
                            && installation.plannerState().tokens().isEmpty()
                            && installation.plannerState().holds().stream()
                                    .allMatch(hold -> hold.state().isFinished()),
                    "P6",
                    () -> installation.id + " never finishes: " + installation.unfinished()
                            + installation.plannerState().tokens()
                            + installation.plannerState().holds());
        }
    }

    /** {@code slipway audit} must agree with the ground truth, which the run has already checked. */
    void requireCleanAudit() {
        for (ModelInstallation installation : world.installations) {
            List<Violation> violations = Audit.of(installation.log.entries(Topic.EVENTS).stream()
                            .map(entry -> (Event) entry.message())
                            .toList())
                    .violations();
            SafetyInvariants.require(violations.isEmpty(), "audit", violations::toString);
        }
    }

    /** A hold in progress must have a real blocker, either its own or that of a token that it waits for. */
    private void requireNamedBlockersOfHolds(ModelInstallation installation, List<Token> tokens) {
        for (Hold hold : installation.plannerState().holds()) {
            boolean explained = hold.state().isFinished()
                    || (hold.state() == Hold.State.HELD
                            ? hold.overdue()
                            : hold.waiting() != null
                                    && Stream.concat(
                                                    Stream.of(hold.waiting()),
                                                    tokens.stream().map(Token::waiting))
                                            .anyMatch(wait ->
                                                    wait != null && isRealBlocker(installation, wait.reason())));
            SafetyInvariants.require(
                    explained,
                    "P6",
                    () -> "in " + installation.id + ", for no true reason: " + hold + ", tokens " + tokens);
        }
    }

    private boolean isRealBlocker(ModelInstallation installation, Reason reason) {
        LeaseObject lease = world.cluster.lease;
        return switch (reason.code()) {
            case AWAITING_TURN ->
                installation.plannerState().holds().stream()
                                .anyMatch(hold -> hold.state() == Hold.State.QUEUED
                                        && reason.objects().contains(hold.ref()))
                        // A rollout at a closed gate keeps its place in the queue for two minutes, which is longer than
                        // the quiet period.
                        || installation.unfinished().stream()
                                .anyMatch(rollout -> reason.objects().contains(ObjectRef.rollout(rollout.id()))
                                        && rollout.waiting() != null
                                        && Gates.CODES.contains(
                                                rollout.waiting().reason().code())
                                        && isRealBlocker(
                                                installation, rollout.waiting().reason()));
            // A cluster cannot be added again while its API is unavailable.
            case CLUSTER_UNREACHABLE, CLUSTER_REMOVED -> !world.kubelets.isApiUp();
            case LEASE_HELD_ELSEWHERE ->
                lease != null
                        && lease.holder() != null
                        && !lease.holder().installation().equals(installation.id);
            case HELM_JOB_FAILED, CHARTS_INSTALLING -> world.charts.isStuck();
            default -> reason.remedy() != null && reason.objects().stream().anyMatch(this::isOut);
        };
    }

    private boolean isOut(ObjectRef object) {
        NodeObject node = world.cluster.nodes.get(object.name().replace(ModelNodeClient.API_SERVER_POD, ""));
        ModelHost host = node == null ? null : world.kubelets.hosts.get(node.name());
        return node != null
                && (!host.up
                        || host.hasOldApiServer()
                        || node.cordon() == Cordon.ADMIN
                        || (node.mark() != null && node.mark().step() == TokenStep.HELD));
    }
}
