package dev.slipway.simulation;

import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeBuilder;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rules.FleetRules;
import dev.slipway.contracts.spec.VersionRules;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.planner.ledger.LeaseHolder;
import dev.slipway.planner.ledger.LeaseView;
import dev.slipway.planner.state.PlannerInput;
import dev.slipway.planner.state.PlannerState;
import dev.slipway.protocol.policy.JobPolicy;
import dev.slipway.protocol.task.NextStep;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A deliberate bug between the production logic and the model, which proves that the invariant it violates is really
 * checked.
 */
enum PlantedBug {
    NONE(""),
    /** Rule 1: the Lease is written without compare-and-set. */
    NO_LEASE_CAS("P1"),
    /** Rule 2: the mark is written without compare-and-set on the Node. */
    NO_NODE_CAS("P1"),
    /** Rule 3: a Job runs as soon as it is created. */
    NO_SUSPENDED_JOB("P1"),
    /** Rule 4: a recalled token leaves the ledger before its mark is closed. */
    NO_CLOSED_MARK("P1"),
    /** The node budget counts every node as Ready. */
    UNHEALTHY_NODES_UNCOUNTED("P1"),
    /** With a concurrency of auto, the executor finds no conflict between any workers. */
    CONFLICTS_IGNORED("P1"),
    /** The disarming Job reports success, and leaves the revert guard armed. */
    GUARD_STAYS_ARMED("P1"),
    /** An image pull reports success without pulling. */
    PULL_ONLY_REPORTED("P2"),
    /** A node counts as upgraded once any of its tokens has closed. */
    DONE_WITHOUT_VERIFICATION("P3"),
    /** A ledger that is far ahead of Kafka is mistaken for another installation's. */
    RESTORE_UNNOTICED("P4"),
    /** A hold's token that is recalled, or inherited, counts as released. */
    RECALL_ENDS_A_HOLD("P4"),

    /** A password check that found a mismatch reports a match. */
    PASSWORD_MISMATCH_IGNORED("P5"),
    /** The executor does not report why it waits. */
    WAITS_UNREPORTED("P6"),
    /** A cordon is lifted without checking who set it. */
    CORDON_OWNER_UNCHECKED("P7"),
    /** A token closes without looking for pods that its drain has detached. */
    SURGE_NOT_UNDONE("P7"),
    /** A pod is detached without compare-and-set, so a stalled executor can do it after the token has closed. */
    NO_POD_CAS("P7"),
    /** A server's Job is resumed without checking for running Helm pods. */
    HELM_PODS_IGNORED("P8"),
    /** Workers start without waiting for the charts. */
    CHARTS_NOT_AWAITED("P8"),
    /** Servers wait for the charts too, which deadlocks because the charts need the upgraded servers. */
    SERVERS_WAIT_FOR_CHARTS("P9");

    /** The invariant that must catch this bug. */
    final String violates;

    PlantedBug(String violates) {
        this.violates = violates;
    }

    /** Returns the input as a planner with this bug would see it. */
    PlannerInput distort(PlannerInput facts, PlannerState state) {
        return switch (this) {
            case NO_CLOSED_MARK -> withNodes(facts, node -> closedIfRecalled(node, state));
            case UNHEALTHY_NODES_UNCOUNTED -> withNodes(facts, node -> altered(node, true, node.mark()));
            case DONE_WITHOUT_VERIFICATION ->
                withNodes(
                        facts,
                        node -> node.mark() == null || node.hasOpenMark()
                                ? node
                                : altered(
                                        node,
                                        node.ready(),
                                        closedMark(node.mark().token(), TokenOutcome.VERIFIED)));
            case RESTORE_UNNOTICED -> withAnothersLedger(facts, state);
            default -> facts;
        };
    }

    /** The faults to inject while looking for a bug that a random choice would take hundreds of seeds to expose. */
    Set<Fault> exposingFaults() {
        return switch (this) {
            case RESTORE_UNNOTICED -> Set.of(Fault.KAFKA_RESTORED, Fault.RANDOM_CONTROL);
            case NO_POD_CAS -> Set.of(Fault.STALL, Fault.RANDOM_CONTROL, Fault.OVERRIDE);
            default -> Set.of();
        };
    }

    /** Returns what an executor with this bug requires of the charts. */
    NextStep.Charts distort(NextStep.Charts asked) {
        return switch (this) {
            case CHARTS_NOT_AWAITED -> NextStep.Charts.NOT_AWAITED;
            case SERVERS_WAIT_FOR_CHARTS -> NextStep.Charts.INSTALLED;
            default -> asked;
        };
    }

    private static PlannerInput withNodes(PlannerInput facts, UnaryOperator<Node> change) {
        Cluster cluster = facts.cluster();
        if (cluster == null || !cluster.nodes().equals(NodeSummary.of(facts.nodes()))) {
            return facts;
        }
        List<Node> nodes = facts.nodes().stream().map(change).toList();
        Cluster matching = new Cluster(
                cluster.id(),
                cluster.name(),
                cluster.server(),
                cluster.labels(),
                cluster.policy(),
                NodeSummary.of(nodes),
                cluster.problem(),
                cluster.addedAt(),
                cluster.revision(),
                null);
        return new PlannerInput(
                facts.now(),
                facts.installation(),
                facts.standby(),
                JobPolicy.STOCK_ONLY,
                VersionRules.NONE,
                matching,
                nodes,
                facts.identities(),
                facts.reports(),
                facts.lease(),
                false,
                FleetRules.NONE);
    }

    private static PlannerInput withAnothersLedger(PlannerInput facts, PlannerState state) {
        if (facts.lease() instanceof LeaseView.Held(LeaseHolder holder, Ledger ledger, String servedBy)
                && ledger.sequence() > state.checkpoint().sequence() + 1) {
            LeaseView relabelled =
                    new LeaseView.Held(holder, new Ledger("another", ledger.sequence(), ledger.tokens()), servedBy);
            return new PlannerInput(
                    facts.now(),
                    "another still",
                    facts.standby(),
                    JobPolicy.STOCK_ONLY,
                    VersionRules.NONE,
                    facts.cluster(),
                    facts.nodes(),
                    facts.identities(),
                    facts.reports(),
                    relabelled,
                    false,
                    FleetRules.NONE);
        }
        return facts;
    }

    private static Mark closedMark(String token, TokenOutcome outcome) {
        return new Mark(Mark.FORMAT, "", token, 0, 0, TokenStep.CLOSED, false, outcome);
    }

    /** Only a token that appears never to have opened is released early. */
    private static Node closedIfRecalled(Node node, PlannerState state) {
        return state.tokens().stream()
                .filter(token -> token.isRecalled() && token.nodeUid().equals(node.uid()) && !node.hasOpenMark())
                .findFirst()
                .map(token -> altered(node, node.ready(), closedMark(token.id(), TokenOutcome.UNTOUCHED)))
                .orElse(node);
    }

    private static Node altered(Node node, boolean ready, Mark mark) {
        return NodeBuilder.builder(node).ready(ready).mark(mark).build();
    }
}
