package dev.slipway.acceptance.simulation;

import dev.slipway.contracts.fleet.Cluster;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.NodeSummary;
import dev.slipway.contracts.token.Mark;
import dev.slipway.contracts.token.Outcome;
import dev.slipway.contracts.token.Step;
import dev.slipway.planner.decision.Facts;
import dev.slipway.planner.decision.State;
import java.util.List;

/** A fault that is put in on purpose, between the production logic and the model, to show that the checks can fail. */
enum Plant {
    NONE,
    /** Rule 1: the Lease is written whatever has become of it. */
    NO_LEASE_CAS,
    /** Rule 2: the mark is written whatever has become of the Node. */
    NO_NODE_CAS,
    /** Rule 3: a Job runs as soon as it is created. */
    NO_SUSPENDED_JOB,
    /** Rule 4: a recalled token leaves the ledger before its mark is closed. */
    NO_CLOSED_MARK,
    /** The budget takes every node for Ready. */
    UNHEALTHY_NODES_UNCOUNTED;

    /** The facts as a planner with this fault takes them. */
    Facts mislead(Facts facts, State state) {
        Cluster cluster = facts.cluster();
        if ((this != NO_CLOSED_MARK && this != UNHEALTHY_NODES_UNCOUNTED)
                || cluster == null
                || !cluster.nodes().equals(NodeSummary.of(facts.nodes()))) {
            return facts;
        }
        List<Node> nodes = facts.nodes().stream()
                .map(node -> this == NO_CLOSED_MARK ? closedIfRecalled(node, state) : altered(node, true, node.mark()))
                .toList();
        Cluster matching = new Cluster(
                cluster.id(),
                cluster.name(),
                cluster.server(),
                cluster.labels(),
                cluster.policy(),
                NodeSummary.of(nodes),
                cluster.problem(),
                cluster.addedAt(),
                cluster.revision());
        return new Facts(
                facts.now(), facts.installation(), facts.standby(), matching, nodes, facts.reports(), facts.lease());
    }

    /** Only a token that seems never to have opened is let go early. */
    private static Node closedIfRecalled(Node node, State state) {
        return state.tokens().stream()
                .filter(token -> token.work() == null && token.nodeUid().equals(node.uid()) && !node.hasOpenMark())
                .findFirst()
                .map(token -> new Mark(
                        Mark.FORMAT,
                        token.installation(),
                        token.id(),
                        token.sequence(),
                        0,
                        Step.CLOSED,
                        false,
                        Outcome.UNTOUCHED))
                .map(mark -> altered(node, node.ready(), mark))
                .orElse(node);
    }

    private static Node altered(Node node, boolean ready, Mark mark) {
        return new Node(
                node.clusterId(),
                node.name(),
                node.uid(),
                node.roles(),
                node.kubeletVersion(),
                node.zone(),
                ready,
                node.voter(),
                node.cordoned(),
                mark,
                node.labels(),
                node.revision());
    }
}
