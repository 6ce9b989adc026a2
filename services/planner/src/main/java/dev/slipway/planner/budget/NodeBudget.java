package dev.slipway.planner.budget;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.mark.HoldClaim;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.rollout.NodeBudgetUsage;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.protocol.task.CompatibleDrains;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counts the nodes that are out of service, and decides whether another may go. Servers and workers are counted
 * separately. Servers go one at a time whatever their roles, which preserves the etcd quorum and an API server wherever
 * that is possible.
 */
public final class NodeBudget {
    private static final int SERVER_LIMIT = 1;

    /** The ledger is an annotation, and Kubernetes allows an object 256 KiB of those. */
    private static final int MAX_WORKERS = 500;

    /**
     * A hold's entry includes its holder and reason, so fewer of those fit. The remainder is room for one more batch of
     * grants.
     */
    private static final int MAX_LEDGER_BYTES = 224 * 1024;

    /**
     * A node that counts against the node budget.
     *
     * @param node absent for a token whose Node is not in the cache; that one counts as both a server and a worker
     * @param why a phrase that follows the node's name
     */
    private record OutOfService(String name, @Nullable Node node, boolean hasToken, boolean isHeld, String why) {
        static OutOfService withoutToken(Node node, String why) {
            return new OutOfService(node.name(), node, false, false, why);
        }

        static OutOfService withToken(String name, @Nullable Node node, @Nullable HoldClaim claim) {
            return new OutOfService(
                    name, node, true, claim != null, claim == null ? "holds a drain token" : NodeNames.heldBy(claim));
        }

        boolean sharesClassWith(Node other) {
            return node == null || node.isServer() == other.isServer();
        }
    }

    private final ClusterWithNodes view;
    private final int workerLimit;
    private final SortedMap<String, OutOfService> out;
    private final Map<String, String> takenByOtherControllers;

    /** Workers that were cordoned before the work began. They count against the cluster's limit, not the rollout's. */
    private final List<OutOfService> cordonedBefore;

    private final boolean ledgerIsFull;
    private final @Nullable AutoConcurrency auto;

    private NodeBudget(
            ClusterWithNodes view,
            int workerLimit,
            SortedMap<String, OutOfService> out,
            Map<String, String> taken,
            List<OutOfService> cordonedBefore,
            boolean ledgerIsFull,
            @Nullable AutoConcurrency auto) {
        this.auto = auto;
        this.ledgerIsFull = ledgerIsFull;
        this.cordonedBefore = cordonedBefore;
        this.takenByOtherControllers = taken;
        this.view = view;
        this.workerLimit = workerLimit;
        this.out = out;
    }

    public static NodeBudget of(
            ClusterWithNodes view, List<Ledger.Entry> tokens, Rollout.Baseline baseline, Concurrency workers) {
        SortedMap<String, OutOfService> out = new TreeMap<>();
        for (Node node :
                view.nodes(node -> node.isServer() || !baseline.excused().contains(node.name()))) {
            if (node.isCordonedByOthers() && !baseline.cordoned().contains(node.name())) {
                out.put(node.name(), OutOfService.withoutToken(node, "was cordoned by someone else"));
            }
            node.healthProblem().ifPresent(problem -> out.put(node.name(), OutOfService.withoutToken(node, problem)));
        }
        for (Node node : view.nodes(Node::hasOpenMark)) {
            out.put(
                    node.name(),
                    new OutOfService(node.name(), node, true, false, "carries an open " + Mark.ANNOTATION + " mark"));
        }
        for (Ledger.Entry token : tokens) {
            Node node = view.node(token.node(), token.nodeUid()).orElse(null);
            out.put(token.node(), OutOfService.withToken(token.node(), node, token.claim()));
        }
        List<OutOfService> cordonedBefore = view
                .nodes(node -> view.cluster().policy().maxWorkersOut() != null
                        && !node.isServer()
                        && node.isCordonedByOthers()
                        && baseline.cordoned().contains(node.name())
                        && !baseline.excused().contains(node.name()))
                .stream()
                .map(node -> OutOfService.withoutToken(node, "was cordoned beforehand"))
                .toList();
        return new NodeBudget(
                view,
                Math.min(view.workerLimit(workers), MAX_WORKERS),
                out,
                Map.of(),
                cordonedBefore,
                Ledger.bytesOf(tokens) > MAX_LEDGER_BYTES,
                null);
    }

    /**
     * Also counts the nodes that other upgraders are working on. The keys are node or host names, and the values are
     * phrases that follow the name.
     */
    public NodeBudget withNodesTakenByOthers(Map<String, String> others) {
        SortedMap<String, OutOfService> all = new TreeMap<>(out);
        Map<String, String> byName = new HashMap<>();
        for (Node node : view.nodes(any -> !others.isEmpty())) {
            String why = others.getOrDefault(
                    node.name(), others.get(node.labels().getOrDefault("kubernetes.io/hostname", "")));
            if (why != null) {
                byName.put(node.name(), why);
                all.merge(
                        node.name(),
                        OutOfService.withoutToken(node, why),
                        (ours, theirs) -> ours.hasToken ? ours : theirs);
            }
        }
        return new NodeBudget(view, workerLimit, all, byName, cordonedBefore, ledgerIsFull, auto);
    }

    /** Lets a worker go beside others only if it is among the compatible ones, and fewer than {@code rampLimit} are being worked on. */
    public NodeBudget withAutoConcurrency(CompatibleDrains compatible, int rampLimit) {
        return new NodeBudget(
                view,
                workerLimit,
                out,
                takenByOtherControllers,
                cordonedBefore,
                ledgerIsFull,
                new AutoConcurrency(compatible, rampLimit));
    }

    /** Decides whether the node gets a drain token. This is the only function that grants one. */
    public GrantVerdict grant(Node node, TokenPurpose purpose) {
        Optional<Reason> objection = Optional.ofNullable(view.cluster().problem())
                .map(Wait::reason)
                .or(() -> refusalIfOccupied(node, purpose))
                .or(() -> switch (purpose) {
                    case TokenPurpose.ForRollout(RolloutSpec spec) ->
                        view.passwords().lockout(node).or(() -> refusalIfUnfit(node, spec));
                    case TokenPurpose.ForHold(boolean unattended) ->
                        view.passwords().lockout(node).filter(lockout -> unattended);
                });
        if (objection.isPresent()) {
            return new GrantVerdict.Refused(objection.get());
        }
        List<OutOfService> others = othersOut(node);
        if (others.size() >= limitFor(node)) {
            return new GrantVerdict.Refused(budgetFullReason(node, limitFor(node), others, purpose));
        }
        List<OutOfService> unavailable = othersUnavailable(node);
        if (unavailable.size() >= clusterLimitFor(node)) {
            return new GrantVerdict.Refused(budgetFullReason(node, clusterLimitFor(node), unavailable, purpose));
        }
        if (ledgerIsFull) {
            return new GrantVerdict.Refused(
                    Reason.of(ReasonCode.BUDGET_FULL, "the cluster's ledger has no room for another drain token")
                            .about(Ledger.LEASE)
                            .withRemedy("wait for a node to return, or for a holder to release one"));
        }
        // Only nodes that will finish count here, because only those raise the limit.
        List<OutOfService> inProgress =
                others.stream().filter(other -> other.hasToken && !other.isHeld).toList();
        if (auto != null && inProgress.size() >= auto.rampLimit()) {
            return new GrantVerdict.Refused(budgetFullReason(node, auto.rampLimit(), inProgress, purpose));
        }
        return Optional.ofNullable(auto)
                .flatMap(rule -> rule.refusal(
                        node,
                        others.isEmpty(),
                        others.stream()
                                .flatMap(other -> Stream.ofNullable(other.node))
                                .toList()))
                .<GrantVerdict>map(GrantVerdict.Refused::new)
                .orElse(new GrantVerdict.Granted(node));
    }

    /** Returns the node budget that is left once the granted node is out. */
    public NodeBudget remainingAfter(GrantVerdict.Granted granted) {
        Node node = granted.node();
        SortedMap<String, OutOfService> after = new TreeMap<>(out);
        after.put(node.name(), OutOfService.withToken(node.name(), node, null));
        return new NodeBudget(
                view,
                workerLimit,
                after,
                takenByOtherControllers,
                cordonedBefore,
                ledgerIsFull,
                auto == null ? null : auto.after(node));
    }

    /** Whether nothing but open tokens keeps this node waiting for room. */
    public boolean hasRoomOnceTokensClose(Node node) {
        return othersOut(node).stream().filter(other -> !other.hasToken).count() < limitFor(node)
                && othersUnavailable(node).stream()
                                .filter(other -> !other.hasToken)
                                .count()
                        < clusterLimitFor(node);
    }

    /**
     * Whether the node is in service with no known problem, so that it gets the same verdict as any other such server
     * or worker.
     */
    public boolean isOrdinary(Node node) {
        return !counts(node)
                && !node.cordoned()
                && node.isHealthy()
                && view.passwords().lockout(node).isEmpty();
    }

    public NodeBudgetUsage usage() {
        return new NodeBudgetUsage(view.cluster().id(), share(true, SERVER_LIMIT), share(false, workerLimit));
    }

    private NodeBudgetUsage.Share share(boolean servers, int limit) {
        List<String> reasons = out.values().stream()
                .filter(each -> each.node == null || each.node.isServer() == servers)
                .map(each -> each.name + " " + each.why)
                .toList();
        return new NodeBudgetUsage.Share(
                limit,
                reasons.size(),
                reasons.stream().limit(Reason.MAX_OBJECTS).toList());
    }

    public boolean counts(Node node) {
        return out.containsKey(node.name());
    }

    /** Refuses a node that a hold, an earlier token or another upgrader already has. */
    private Optional<Reason> refusalIfOccupied(Node node, TokenPurpose purpose) {
        OutOfService already = out.get(node.name());
        if (already != null && already.isHeld) {
            return Optional.of(
                    NodeNames.reasonAbout(List.of(node), ReasonCode.NODE_HELD, node.name() + " " + already.why)
                            .withRemedy("wait for its holder to release it"
                                    + (purpose instanceof TokenPurpose.ForRollout
                                            ? ", or leave it out with `slipway rollout skip`"
                                            : "")));
        }
        if (already != null && already.hasToken) {
            return Optional.of(NodeNames.reasonAbout(
                    List.of(node),
                    ReasonCode.EARLIER_NODES_FIRST,
                    node.name() + " " + already.why + " from earlier, which has to close first"));
        }
        return Optional.ofNullable(takenByOtherControllers.get(node.name()))
                .map(why -> NodeNames.reasonAbout(List.of(node), ReasonCode.NODE_TAKEN, node.name() + " " + why)
                        .withRemedy("let that finish, or stop it"));
    }

    /** Refuses a node that a rollout must not act on in its present state. */
    private Optional<Reason> refusalIfUnfit(Node node, RolloutSpec spec) {
        if (!node.isHealthy()) {
            return Optional.of(NodeNames.unhealthy(List.of(node))
                    .withRemedy("repair it, or leave it out with `slipway rollout skip`"));
        }
        return spec.action()
                .target()
                .filter(target -> !node.isServer() && !spec.waives(ReasonCode.API_SERVER_BEHIND))
                .flatMap(
                        target -> Optional.of(view.apiServersBehind(target))
                                .filter(behind -> !behind.isEmpty())
                                .map(
                                        behind -> NodeNames.behind(behind, target)
                                                .withRemedy(
                                                        "upgrade the servers first; `slipway rollout retry` takes a skipped one back")));
    }

    public int limitFor(Node node) {
        return node.isServer() ? SERVER_LIMIT : workerLimit;
    }

    /** Returns the servers, or the workers, that are out once this node is. */
    public List<String> outWith(Node node) {
        return Stream.concat(othersOut(node).stream().map(OutOfService::name), Stream.of(node.name()))
                .sorted()
                .toList();
    }

    private List<OutOfService> othersOut(Node node) {
        return out.values().stream()
                .filter(other -> !other.name.equals(node.name()) && other.sharesClassWith(node))
                .toList();
    }

    private List<OutOfService> othersUnavailable(Node node) {
        return Stream.concat(
                        othersOut(node).stream(),
                        cordonedBefore.stream()
                                .filter(other -> !other.name.equals(node.name())
                                        && !out.containsKey(other.name)
                                        && other.sharesClassWith(node)))
                .toList();
    }

    private int clusterLimitFor(Node node) {
        return node.isServer() ? SERVER_LIMIT : view.cluster().policy().workerLimit(Integer.MAX_VALUE, view.workers());
    }

    private Reason budgetFullReason(Node node, int limit, List<OutOfService> others, TokenPurpose purpose) {
        // Nodes without a token come first, because they will not return by themselves.
        List<OutOfService> named = others.stream()
                .sorted(Comparator.comparing(OutOfService::hasToken))
                .toList();
        Reason reason = Reason.of(
                        ReasonCode.BUDGET_FULL,
                        "only " + MessageText.count(limit, node.isServer() ? "server" : "worker")
                                + " may be out, and "
                                + MessageText.list(named.stream()
                                        .map(other -> other.name + " " + other.why)
                                        .toList()))
                .about(named.stream().map(other -> ObjectRef.node(other.name)).toList());
        OutOfService first = named.getFirst();
        if (first.hasToken) {
            return named.stream().allMatch(OutOfService::isHeld)
                    ? reason.withRemedy("wait for a holder to release its node")
                    : reason;
        }
        if (takenByOtherControllers.containsKey(first.name)) {
            return reason.withRemedy("let that finish, or stop it");
        }
        Optional<Reason> lockout =
                Optional.ofNullable(first.node).filter(down -> !down.ready()).flatMap(view.passwords()::lockout);
        if (lockout.isPresent()) {
            return new Reason(
                    reason.code(),
                    reason.message() + "; " + lockout.get().message(),
                    reason.objects(),
                    lockout.get().remedy());
        }
        String otherwise = purpose instanceof TokenPurpose.ForRollout
                ? ", or leave it out with `slipway rollout skip`"
                : ", or allow more with `slipway cluster set --max-workers-out N`";
        return reason.withRemedy("bring " + first.name + " back into service" + (node.isServer() ? "" : otherwise));
    }
}
