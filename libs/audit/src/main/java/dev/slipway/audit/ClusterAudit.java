package dev.slipway.audit;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.event.BudgetSnapshot.NodeConditions;
import dev.slipway.contracts.event.ClusterRevision;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.NodeRole;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Tracks one cluster's tokens, budget snapshots and rollouts, and checks its grants. From a grant it uses only the
 * node, the token's id and the revision on which it was decided. It ignores the limit and the out-of-service nodes that
 * the planner recorded.
 */
final class ClusterAudit {

    /** The planner lags the inventory only briefly, so a grant never depends on an older snapshot than these. */
    static final int MAX_SNAPSHOTS = 128;

    /** An open token, with the roles to use if its Node is no longer listed. */
    private record OpenToken(String node, List<NodeRole> roles) {}

    private record OutOfService(List<NodeRole> roles, String why) {}

    private record Excess(Violation.Kind kind, String message) {}

    private final AuditFindings findings;
    private final Deque<ObservedNodes> newestFirst = new ArrayDeque<>();
    private final Map<String, OpenToken> tokens = new HashMap<>();
    private long snapshotCount;

    /** By rollout id. A revert or urgent work may go ahead of a rollout, whose limits apply again afterwards. */
    private final Map<String, BudgetLimits> limitsByRollout = new HashMap<>();

    /** The ids of the running rollouts. The limit of the last one to start also applies to holds. */
    private final SequencedSet<String> running = new LinkedHashSet<>();

    ClusterAudit(AuditFindings findings) {
        this.findings = findings;
    }

    void replay(Event event) {
        String node = String.valueOf(event.about().node());
        String rollout = String.valueOf(event.about().rolloutId());
        trackRunningRollout(event);
        switch (event) {
            case Event.ClusterObserved observed -> {
                observed.census().nodes().stream()
                        .filter(marked -> marked.token() != null && !isKnown(marked.token()))
                        .forEach(marked -> reportUnrecordedGrant(event, marked.name(), String.valueOf(marked.token())));
                newestFirst.addFirst(new ObservedNodes(++snapshotCount, observed.edition(), observed.census()));
                if (newestFirst.size() > MAX_SNAPSHOTS) {
                    newestFirst.removeLast();
                }
            }
            case Event.RolloutStarted started ->
                limitsByRollout.put(rollout, new BudgetLimits(started, snapshotAt(started.decidedOn())));
            case Event.RolloutAmended amended ->
                limitsOf(rollout).ifPresent(limits -> limits.amend(amended.amendment()));
            case Event.RolloutSucceeded succeeded -> limitsByRollout.remove(rollout);
            case Event.RolloutAborted aborted -> limitsByRollout.remove(rollout);
            case Event.NodeSkipped skipped -> {
                if (skipped.reason().code() == ReasonCode.OPERATOR_REQUEST) {
                    limitsOf(rollout).ifPresent(limits -> limits.exempt(node, snapshotCount));
                }
            }
            case Event.TokenGranted grant -> {
                checkGrant(grant, node);
                open(grant.tokenId(), node);
            }
            case Event.TokenInherited inherited -> {
                if (!isKnown(inherited.tokenId())) {
                    reportUnrecordedGrant(event, node, inherited.tokenId());
                }
                open(inherited.tokenId(), node);
            }
            case Event.TokenReleased released -> tokens.remove(released.tokenId());
            case Event.RestoreDetected restore ->
                gap(
                        AuditGap.Kind.RESTORE,
                        event,
                        restore.ledgerSequence() > restore.recordedSequence()
                                ? "Slipway's records were restored: what the ledger's writes "
                                        + (restore.recordedSequence() + 1) + " to " + restore.ledgerSequence()
                                        + " granted is lost"
                                : "the ledger and the records disagreed after a restore, so the cluster may have had other tokens open than the records show");
            default -> {}
        }
    }

    /** A grant shows that a rollout is running, even if its start event has expired. */
    private void trackRunningRollout(Event event) {
        String id = event.about().rolloutId();
        boolean runs = event instanceof Event.RolloutStarted
                || event instanceof Event.RolloutResumed
                || event instanceof Event.TokenGranted;
        boolean stops = event instanceof Event.RolloutPaused
                || event instanceof Event.RolloutAborting
                || event instanceof Event.RolloutSucceeded;
        if (id != null && runs) {
            running.addLast(id);
        } else if (stops) {
            running.remove(id);
        }
    }

    /** Returns null if the history lacks the start of the rollout that sets the limits. */
    private @Nullable BudgetLimits limitsOf(Event.TokenGranted grant) {
        String rollout = isForAHold(grant)
                ? running.reversed().stream().findFirst().orElse(null)
                : grant.about().rolloutId();
        if (rollout == null) {
            return BudgetLimits.withNoRollout();
        }
        return limitsOf(rollout).orElse(null);
    }

    private Optional<BudgetLimits> limitsOf(String rollout) {
        return Optional.ofNullable(limitsByRollout.get(rollout));
    }

    private static boolean isForAHold(Event.TokenGranted grant) {
        return grant.about().holdId() != null;
    }

    private void checkGrant(Event.TokenGranted grant, String node) {
        ObservedNodes decidedOn = snapshotAt(grant.decidedOn());
        BudgetLimits limits = limitsOf(grant);
        findings.countGrant(grant.about(), decidedOn != null && limits != null && limits.isVerified());

        if (tokens.values().stream().anyMatch(open -> open.node.equals(node))
                || (decidedOn != null
                        && decidedOn
                                .node(node)
                                .map(NodeConditions::token)
                                .filter(token -> !token.equals(grant.tokenId()))
                                .isPresent())) {
            violation(grant, Violation.Kind.SECOND_TOKEN, node + " was granted a token while it held another");
        }
        if (decidedOn == null) {
            gap(
                    AuditGap.Kind.NODES_UNKNOWN,
                    grant,
                    "the history does not show the state of the nodes when " + node
                            + " was granted, so only the open tokens were checked");
            // Roles rarely change, so any snapshot can show whether two servers held tokens.
            Optional.ofNullable(newestFirst.peekFirst())
                    .filter(latest -> !latest.rolesOf(node).isEmpty())
                    .flatMap(latest -> excess(node, latest, tokenHolders(latest), null))
                    .ifPresent(excess -> violation(grant, excess.kind, excess.message));
            return;
        }
        if (limits == null) {
            gap(
                    AuditGap.Kind.ROLLOUT_UNKNOWN,
                    grant,
                    "the start of the rollout under which " + node
                            + " was taken is not in the history, so its concurrency, cordons and unhealthy workers were not checked");
        } else {
            limits.endExemptions(decidedOn);
            if (!limits.isVerified()) {
                gap(
                        AuditGap.Kind.NODES_UNKNOWN,
                        grant,
                        "the history does not show the state of the nodes when the rollout that took " + node
                                + " started, so the planner's list of exempt nodes was trusted");
            }
        }
        checkAgainstSnapshot(decidedOn, grant, node, limits);
    }

    private void checkAgainstSnapshot(
            ObservedNodes decidedOn, Event.TokenGranted grant, String node, @Nullable BudgetLimits limits) {
        if (!decidedOn.budgetSnapshot().watched()) {
            violation(grant, Violation.Kind.GRANTED_BLIND, node + " was granted while the Nodes could not be watched");
        }
        if (!isForAHold(grant)
                && decidedOn.node(node).filter(ObservedNodes::isDown).isPresent()) {
            violation(grant, Violation.Kind.UNHEALTHY_NODE, node + " was granted while it was unhealthy");
        }
        ObservedNodes latest = newestFirst.getFirst();
        excess(node, decidedOn, outOfService(decidedOn, limits), limits)
                .ifPresentOrElse(
                        excess -> violation(grant, excess.kind, excess.message),
                        () -> excess(node, latest, outOfService(latest, limits), limits)
                                .ifPresent(excess -> gap(
                                        AuditGap.Kind.OVERTAKEN,
                                        grant,
                                        "within the node budget in the state that the planner had read, but in the inventory's next update "
                                                + excess.message)));
    }

    private SortedMap<String, OutOfService> tokenHolders(ObservedNodes snapshot) {
        SortedMap<String, OutOfService> out = new TreeMap<>();
        tokens.values()
                .forEach(open -> out.put(
                        open.node,
                        new OutOfService(
                                snapshot.node(open.node)
                                        .map(NodeConditions::roles)
                                        .orElse(open.roles),
                                "held a token")));
        return out;
    }

    /**
     * Returns the nodes that are out of service. If the rollout's limits are unknown, it includes only those that no
     * rollout could exempt.
     */
    private SortedMap<String, OutOfService> outOfService(ObservedNodes snapshot, @Nullable BudgetLimits limits) {
        SortedMap<String, OutOfService> out = tokenHolders(snapshot);
        for (NodeConditions node : snapshot.budgetSnapshot().nodes()) {
            Optional<String> why;
            if (node.token() != null) {
                why = Optional.of("had an open mark");
            } else if (limits != null) {
                why = limits.whyOut(node);
            } else {
                why = Optional.of("was unhealthy")
                        .filter(unused -> !node.roles().isEmpty() && ObservedNodes.isDown(node));
            }
            why.ifPresent(words -> out.putIfAbsent(node.name(), new OutOfService(node.roles(), words)));
        }
        return out;
    }

    private static Optional<Excess> excess(
            String node, ObservedNodes snapshot, SortedMap<String, OutOfService> out, @Nullable BudgetLimits limits) {
        List<NodeRole> roles = snapshot.rolesOf(node);
        List<Map.Entry<String, OutOfService>> others = out.entrySet().stream()
                .filter(other ->
                        !other.getKey().equals(node) && other.getValue().roles.isEmpty() == roles.isEmpty())
                .toList();
        int limit = roles.isEmpty()
                ? Math.min(
                        limits == null ? Integer.MAX_VALUE : limits.workerLimit(snapshot),
                        snapshot.workers(snapshot.budgetSnapshot().policy().maxWorkersOut()))
                : 1;
        if (others.size() + 1 <= limit) {
            return Optional.empty();
        }
        boolean etcd = roles.contains(NodeRole.ETCD)
                && others.stream().anyMatch(other -> other.getValue().roles.contains(NodeRole.ETCD));
        return Optional.of(new Excess(
                etcd ? Violation.Kind.SECOND_ETCD_MEMBER : Violation.Kind.BUDGET_EXCEEDED,
                node + " made " + MessageText.count(others.size() + 1L, roles.isEmpty() ? "worker" : "server")
                        + " out, with a limit of " + limit + ": "
                        + MessageText.list(others.stream()
                                .map(other -> other.getKey() + " " + other.getValue().why)
                                .toList())));
    }

    /** Returns the budget snapshot that was current at this revision, if the history has it and it omits no node. */
    private @Nullable ObservedNodes snapshotAt(@Nullable ClusterRevision revision) {
        return newestFirst.stream()
                .filter(snapshot -> revision != null
                        && snapshot.revision().addedAt().equals(revision.addedAt())
                        && snapshot.revision().revision() <= revision.revision())
                .findFirst()
                .filter(snapshot -> snapshot.budgetSnapshot().omitted() == 0)
                .orElse(null);
    }

    /** Tells whether the token's grant was seen, or its absence was already reported. */
    private boolean isKnown(String tokenId) {
        return tokens.containsKey(tokenId)
                || (!newestFirst.isEmpty()
                        && !newestFirst
                                .getFirst()
                                .names(node -> tokenId.equals(node.token()))
                                .isEmpty());
    }

    private void reportUnrecordedGrant(Event event, String node, String tokenId) {
        gap(
                AuditGap.Kind.UNRECORDED_GRANT,
                event,
                "the grant of " + node + "'s token " + tokenId
                        + " is not in this installation's history: another installation made it, or its event is lost");
    }

    private void open(String tokenId, String node) {
        tokens.put(
                tokenId,
                new OpenToken(
                        node,
                        newestFirst.isEmpty()
                                ? List.of()
                                : newestFirst.getFirst().rolesOf(node)));
    }

    private void violation(Event.TokenGranted grant, Violation.Kind kind, String message) {
        findings.add(new Violation(kind, grant.about(), grant.tokenId(), message));
    }

    private void gap(AuditGap.Kind kind, Event event, String message) {
        findings.add(new AuditGap(kind, event.about(), message));
    }
}
