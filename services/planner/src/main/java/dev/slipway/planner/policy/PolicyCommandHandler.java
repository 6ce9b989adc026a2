package dev.slipway.planner.policy;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.command.PolicyCommand;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.policy.PolicyClusterBuilder;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.contracts.policy.UpgradePolicyBuilder;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.planner.rules.UnknownLabels;
import dev.slipway.protocol.command.Command;
import dev.slipway.protocol.command.CommandAdmission;
import dev.slipway.protocol.command.PolicyPlannerCommand;
import dev.slipway.protocol.policy.JobPolicy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Carries out one command about the upgrade policies, and answers it. */
record PolicyCommandHandler(MutablePolicies state, Command.Header header) {
    private static final int MAX_POLICIES = 100;
    private static final int MAX_SPEC_BYTES = 128 * 1024;

    static void apply(MutablePolicies state, CommandAdmission admission, PolicyPlannerCommand command) {
        if (command instanceof PolicyPlannerCommand.CampaignRefused refusal) {
            new PolicyCampaigns(state).refused(refusal);
            return;
        }
        PolicyCommandHandler handler = new PolicyCommandHandler(state, command.header());
        if (admission.admit(command, Stream.empty(), state.now(), handler::refuse)) {
            if (command instanceof PolicyPlannerCommand.ChangePolicy change) {
                handler.execute(change.request());
            } else {
                handler.haltAfterRestore();
            }
        }
        admission.markAnswered(command.header().id());
    }

    private void execute(PolicyCommand request) {
        String because = MessageText.reasonSuffix(request.reason() == null ? by().reason() : request.reason());
        switch (request) {
            case PolicyCommand.SetPolicy set ->
                refusalOf(set.spec()).ifPresentOrElse(this::refuse, () -> set(set, because));
            case PolicyCommand.RemovePolicy remove -> onPolicy(remove.policy(), policy -> remove(policy, because));
            case PolicyCommand.Pin pin ->
                onCluster(pin.cluster(), cluster -> {
                    state.pin(cluster, Pins.cause("pinned by " + by().title() + because, null), by());
                    accept("no policy upgrades " + cluster.name()
                            + " until it is unpinned; a rollout that has started there goes on");
                });
            case PolicyCommand.Unpin unpin
            when unpin.cluster() != null ->
                onCluster(unpin.cluster(), cluster -> unpin(List.of(state.recordOf(cluster)), because));
            case PolicyCommand.Unpin unpin ->
                onPolicy(requireNonNull(unpin.policy()), policy -> unpin(state.clustersOf(policy.name()), because));
        }
    }

    private void set(PolicyCommand.SetPolicy request, String because) {
        UpgradePolicySpec spec = request.spec();
        String name = requireNonNull(spec.name());
        Optional<UpgradePolicy> before = state.policy(name);
        String effect = MessageText.count(
                        clusters().stream().filter(spec.campaign()::selects).count(), "cluster") + " on "
                + spec.summary();
        if (before.filter(known -> known.spec().equals(spec)).isPresent()) {
            accept("the policy " + name + " keeps " + effect + " already");
        } else if (request.dryRun()) {
            accept("the policy " + name + " would keep " + effect);
        } else {
            state.put(before.map(known -> UpgradePolicyBuilder.builder(known)
                            .spec(spec)
                            .requester(by())
                            .build())
                    .orElseGet(() -> new UpgradePolicy(name, spec, by(), state.now(), null, 0, List.of())));
            state.clustersOf(name)
                    .forEach(known -> state.put(
                            PolicyClusterBuilder.builder(known).backoff(null).build()));
            String message = "the policy " + name + " keeps " + effect
                    + before.map(PolicyCommandHandler::campaignGoesOn).orElse("");
            state.emit(new Event.PolicyChanged(about(), message + because, spec));
            accept(message);
        }
    }

    private void remove(UpgradePolicy policy, String because) {
        List<String> followers = state.policies().stream()
                .filter(other -> other.spec().after() != null
                        && other.spec().after().policy().equals(policy.name()))
                .map(UpgradePolicy::name)
                .toList();
        if (!followers.isEmpty()) {
            refuse(Reason.of(
                            ReasonCode.POLICY_CONFLICT,
                            MessageText.list(followers) + " would wait for ever without " + policy.name())
                    .withRemedy("change or remove the rings that follow it first"));
            return;
        }
        state.remove(policy);
        String message = by().title() + " removed the policy " + policy.name() + campaignGoesOn(policy);
        state.emit(new Event.PolicyRemoved(about(), message + because, policy.name()));
        accept(message);
    }

    private void unpin(List<PolicyCluster> candidates, String because) {
        List<PolicyCluster> pinned =
                candidates.stream().filter(known -> known.pin() != null).toList();
        for (PolicyCluster known : pinned) {
            state.put(PolicyClusterBuilder.builder(known)
                    .pin(null)
                    .newest(null)
                    .backoff(null)
                    .unpinnedAt(state.now())
                    .build());
            state.emit(new Event.ClusterUnpinned(
                    EventContext.cluster(state.now(), known.clusterId(), known.clusterName(), by()),
                    by().title() + " unpinned " + known.clusterName() + because));
        }
        accept(
                pinned.isEmpty()
                        ? "there is no pin to remove"
                        : "unpinned "
                                + MessageText.list(pinned.stream()
                                        .map(PolicyCluster::clusterName)
                                        .toList()));
    }

    private void haltAfterRestore() {
        clusters().stream()
                .filter(cluster -> !state.policiesSelecting(cluster).isEmpty()
                        && state.recordOf(cluster).pin() == null)
                .forEach(cluster -> state.pin(
                        cluster,
                        Pins.cause("Slipway was restored from a backup, which may lack a later pin or denial", null),
                        by()));
        accept(by().title() + " confirmed a restore, which pins the clusters of every policy");
    }

    private Optional<Reason> refusalOf(UpgradePolicySpec spec) {
        try {
            spec.validated();
        } catch (IllegalArgumentException e) {
            return invalid(String.valueOf(e.getMessage()));
        }
        Optional<UpgradePolicy> before = state.policy(requireNonNull(spec.name()));
        if (before.filter(known -> known.spec().equals(spec)).isPresent()) {
            return Optional.empty();
        } else if (before.isEmpty() && state.policies().size() >= MAX_POLICIES) {
            return invalid("there may be " + MAX_POLICIES + " policies at most");
        } else if (PolicyPlannerCommand.sizeOf(spec) > MAX_SPEC_BYTES) {
            return invalid("a policy's spec may have " + MAX_SPEC_BYTES / 1024 + " KiB at most");
        }
        return JobPolicy.placeholderIn(spec.campaign().rollout())
                .or(() -> UnknownLabels.in(spec.campaign().clusters(), clusters()))
                .or(() -> faultInRings(spec))
                .or(() -> overlap(spec));
    }

    private Optional<Reason> faultInRings(UpgradePolicySpec spec) {
        List<String> chain = new ArrayList<>(List.of(requireNonNull(spec.name())));
        for (UpgradePolicySpec.Ring ring = spec.after(); ring != null; ) {
            boolean isCycle = chain.contains(ring.policy());
            chain.add(ring.policy());
            if (isCycle) {
                return Optional.of(Reason.of(
                                ReasonCode.POLICY_CONFLICT,
                                "the rings would wait for each other: " + String.join(" after ", chain))
                        .withRemedy("let one of them go first"));
            }
            Optional<UpgradePolicy> earlier = state.policy(ring.policy());
            if (earlier.isEmpty()) {
                return Optional.of(notFound(ring.policy())
                        .withRemedy("set the ring that goes first before the one that follows it"));
            }
            ring = earlier.get().spec().after();
        }
        return Optional.empty();
    }

    private Optional<Reason> overlap(UpgradePolicySpec spec) {
        return state.policies().stream()
                .filter(other -> !other.name().equals(spec.name()))
                .flatMap(other -> {
                    List<String> shared = clusters().stream()
                            .filter(spec.campaign()::selects)
                            .filter(other.spec().campaign()::selects)
                            .map(Cluster::name)
                            .toList();
                    return shared.isEmpty()
                            ? Stream.empty()
                            : Stream.of(Reason.of(
                                            ReasonCode.POLICY_CONFLICT,
                                            "the policy " + other.name() + " selects " + MessageText.list(shared)
                                                    + " already")
                                    .about(shared.stream()
                                            .map(ObjectRef::cluster)
                                            .toList())
                                    .withRemedy("narrow one of the two selectors"));
                })
                .findFirst();
    }

    private List<Cluster> clusters() {
        return state.input().clusters().values().stream()
                .sorted(Comparator.comparing(Cluster::name))
                .toList();
    }

    private void onPolicy(String name, Consumer<UpgradePolicy> work) {
        state.policy(name).ifPresentOrElse(work, () -> refuse(notFound(name)));
    }

    private void onCluster(String id, Consumer<Cluster> work) {
        Optional.ofNullable(state.input().clusters().get(id))
                .ifPresentOrElse(
                        work,
                        () -> refuse(Reason.of(ReasonCode.CLUSTER_NOT_FOUND, "the cluster is not in the inventory")
                                .withRemedy("see `slipway cluster list`")));
    }

    private static String campaignGoesOn(UpgradePolicy policy) {
        return policy.run() == null ? "" : "; its campaign " + policy.run().campaignId() + " goes on as it was started";
    }

    private static Reason notFound(String name) {
        return Reason.of(ReasonCode.RULE_NOT_FOUND, "there is no policy " + name)
                .withRemedy("see `slipway policy list`");
    }

    private static Optional<Reason> invalid(String message) {
        return Optional.of(Reason.of(ReasonCode.INVALID_REQUEST, message));
    }

    private void accept(String message) {
        state.emit(new Event.CommandAccepted(about(), message, header.id(), 0, null));
    }

    private void refuse(Reason reason) {
        state.emit(new Event.CommandRefused(about(), reason.message(), header.id(), reason, null));
    }

    private EventContext about() {
        return EventContext.installation(state.now(), by());
    }

    private Requester by() {
        return header.requester();
    }
}
