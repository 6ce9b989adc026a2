package dev.slipway.contracts.spec;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.slipway.contracts.GenerateBuilder;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Validation;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.schedule.Schedule;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a rollout is asked to do. Once it is accepted, only an {@link Amendment} changes it. Only {@code action} is required.
 *
 * @param name makes it a named rollout: the same input again does nothing, and different input with this name
 *     supersedes it
 * @param revision any text. A named job or restart runs again when this changes
 * @param selector selects the nodes that take part
 * @param workerConcurrency how many workers may be out of service at once. A percentage is of all the cluster's workers.
 *     With {@code auto}, as many go as do not conflict, up to the cluster's limit or else 25%
 * @param skipUnready whether to leave out workers that are already down, instead of refusing the rollout
 * @param settle how long a node must stay healthy before it returns to service; absent means 60 s for a server and 10 s
 *     for a worker
 * @param nodeTimeout the timeout for each of pulling the image, running the Job and coming back
 * @param snapshot whether etcd is saved before the first server; absent means whenever the cluster can
 * @param route whether an upgrade may follow an upgrade path through intermediate versions
 * @param versionRules rules in addition to Slipway's own and the installation's
 * @param groups node groups with their own settings. If there are any, only their nodes take part
 * @param observedEtcd the members that reported a different etcd version than the catalogue lists for their release.
 *     Slipway fills this in
 * @param revert whether a node puts its old version back if the new one does not come up; absent means wherever that is
 *     safe
 * @param revertAfter how long the new version has to come up; absent means two thirds of the node timeout, and at least 5 minutes
 * @param urgent whether it goes ahead of queued rollouts, and of one that only waits for its window or for a freeze
 * @param stageImages whether the nodes pull its images while it waits for a maintenance window
 */
@GenerateBuilder
public record RolloutSpec(
        @Nullable String name,
        Action action,
        @Nullable String revision,
        Selector selector,
        Concurrency workerConcurrency,
        boolean skipUnready,
        DrainOptions drain,
        @Nullable Duration settle,
        Duration nodeTimeout,
        List<Waiver> waivers,
        Hooks hooks,
        Schedule schedule,
        Gates gates,
        @Nullable Boolean snapshot,
        boolean route,
        VersionRules versionRules,
        JobOptions jobs,
        PodTemplate pod,
        List<NodeGroup> groups,
        SecretFacts secretFacts,
        @Nullable List<ObservedEtcd> observedEtcd,
        @Nullable Boolean revert,
        @Nullable Duration revertAfter,
        @Nullable Boolean urgent,
        @Nullable Boolean stageImages) {

    public static final Duration DEFAULT_NODE_TIMEOUT = Duration.ofMinutes(15);

    /** The upper limit of every duration in a spec. */
    public static final Duration MAX_DURATION = Validation.MAX_DURATION;

    private static final RolloutSpec DEFAULTS = withDefaults(
            null,
            new Action.RestartService(null),
            null,
            null,
            null,
            false,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            false,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null);

    public RolloutSpec {
        Validation.duration("the time before a revert", revertAfter, Duration.ofSeconds(1));
        Validation.name("a rollout's name", name);
        if (name != null && action instanceof Action.Revert) {
            throw new IllegalArgumentException("a revert is asked for once, and takes no name");
        }
        Validation.duration("the settle time", settle, Duration.ZERO);
        Validation.duration("the node timeout", nodeTimeout, Duration.ofSeconds(1));
        waivers = List.copyOf(waivers);
        // Specs are compared and hashed, so there is only one way to say no.
        urgent = Boolean.TRUE.equals(urgent) ? urgent : null;
        stageImages = Boolean.TRUE.equals(stageImages) ? stageImages : null;
        observedEtcd = observedEtcd == null || observedEtcd.isEmpty() ? null : List.copyOf(observedEtcd);
        groups = Validation.atMost(1000, "groups", groups);
        Validation.distinct("groups", groups.stream().map(NodeGroup::name).toList());
        List<PodTemplate> pods = groups.isEmpty()
                ? List.of(pod)
                : groups.stream()
                        .map(group -> requireNonNullElse(group.pod(), pod))
                        .toList();
        pods.forEach(each -> checkPodMatchesAction(action, each));
        if (route) {
            checkSupportsUpgradePath(action, pods);
        }
    }

    /** Returns a spec that applies the action to every node, with all the defaults. */
    public static RolloutSpec of(Action action) {
        return builder(action).build();
    }

    /** Starts from the defaults. {@code build()} throws {@link IllegalArgumentException} if the parts do not make a spec. */
    public static RolloutSpecBuilder builder(Action action) {
        return DEFAULTS.toBuilder().action(action);
    }

    @JsonCreator
    static RolloutSpec withDefaults(
            @Nullable String name,
            @Nullable Action action,
            @Nullable String revision,
            @Nullable Selector selector,
            @Nullable Concurrency workerConcurrency,
            boolean skipUnready,
            @Nullable DrainOptions drain,
            @Nullable Duration settle,
            @Nullable Duration nodeTimeout,
            @JsonSetter(contentNulls = Nulls.FAIL) @Nullable List<Waiver> waivers,
            @Nullable Hooks hooks,
            @Nullable Schedule schedule,
            @Nullable Gates gates,
            @Nullable Boolean snapshot,
            boolean route,
            @Nullable VersionRules versionRules,
            @Nullable JobOptions jobs,
            @Nullable PodTemplate pod,
            @JsonSetter(contentNulls = Nulls.FAIL) @Nullable List<NodeGroup> groups,
            @Nullable SecretFacts secretFacts,
            @JsonSetter(contentNulls = Nulls.FAIL) @Nullable List<ObservedEtcd> observedEtcd,
            @Nullable Boolean revert,
            @Nullable Duration revertAfter,
            @Nullable Boolean urgent,
            @Nullable Boolean stageImages) {
        if (action == null) {
            throw new IllegalArgumentException("a rollout needs an action");
        }
        return new RolloutSpec(
                name,
                action,
                revision,
                requireNonNullElse(selector, Selector.EVERYTHING),
                requireNonNullElse(workerConcurrency, Concurrency.ONE),
                skipUnready,
                requireNonNullElse(drain, DrainOptions.DEFAULT),
                settle,
                requireNonNullElse(nodeTimeout, DEFAULT_NODE_TIMEOUT),
                requireNonNullElse(waivers, List.of()),
                requireNonNullElse(hooks, Hooks.NONE),
                requireNonNullElse(schedule, Schedule.ANY_TIME),
                requireNonNullElse(gates, Gates.DEFAULT),
                snapshot,
                route,
                requireNonNullElse(versionRules, VersionRules.NONE),
                requireNonNullElse(jobs, JobOptions.NONE),
                requireNonNullElse(pod, PodTemplate.NONE),
                requireNonNullElse(groups, List.of()),
                requireNonNullElse(secretFacts, SecretFacts.NONE),
                observedEtcd,
                revert,
                revertAfter,
                urgent,
                stageImages);
    }

    public RolloutSpecBuilder toBuilder() {
        return RolloutSpecBuilder.builder(this);
    }

    /** Returns the spec for one hop of the upgrade path. */
    public RolloutSpec forHop(Version hop) {
        Action.Upgrade upgrade = (Action.Upgrade) action;
        return toBuilder()
                .route(false)
                .action(new Action.Upgrade(hop, upgrade.image()))
                .build();
    }

    public boolean goesFirst() {
        return urgent != null;
    }

    public boolean stagesImages() {
        return stageImages != null;
    }

    public RolloutSpec withGroups(UnaryOperator<NodeGroup> change) {
        return toBuilder().groups(groups.stream().map(change).toList()).build();
    }

    /** Changes the rollout's drain options, and those of each group that has its own. */
    public RolloutSpec withDrains(UnaryOperator<DrainOptions> change) {
        return toBuilder()
                .drain(change.apply(drain))
                .build()
                .withGroups(group -> group.drain() == null
                        ? group
                        : NodeGroupBuilder.builder(group)
                                .drain(change.apply(group.drain()))
                                .build());
    }

    public boolean waives(ReasonCode check) {
        return waivers.stream().anyMatch(waiver -> waiver.check() == check);
    }

    /** Returns the settings of each group in order, or the rollout's own if it has no groups. */
    public List<EffectiveGroupSpec> effectiveGroups() {
        return groups.isEmpty()
                ? List.of(new EffectiveGroupSpec(this, null))
                : groups.stream()
                        .map(group -> new EffectiveGroupSpec(this, group))
                        .toList();
    }

    /** Returns the settings of the node's group, or empty if the node does not take part. */
    public Optional<EffectiveGroupSpec> effectiveGroupFor(Node node) {
        for (EffectiveGroupSpec group : effectiveGroups()) {
            if (group.matches(node)) {
                return Optional.of(group);
            }
        }
        return Optional.empty();
    }

    public EffectiveGroupSpec effectiveGroupAt(int rank) {
        return effectiveGroups().get(rank);
    }

    /** Whether the node's version or done label shows that it has already had this action. */
    public boolean isDoneOn(Node node) {
        return action.isDoneOn(node)
                || effectiveGroupFor(node)
                        .filter(group -> group.isLabelledDone(node))
                        .isPresent();
    }

    /** Whether the two specs are revisions of the same named rollout. */
    public boolean isRevisionOf(RolloutSpec other) {
        return name != null
                && other.name != null
                && (name.equals(other.name) || !Collections.disjoint(sucPlans(), other.sucPlans()));
    }

    public List<String> sucPlans() {
        return groups.stream()
                .flatMap(group -> Stream.ofNullable(group.sucPlan()))
                .map(SucPlan::name)
                .toList();
    }

    private static void checkSupportsUpgradePath(Action action, List<PodTemplate> pods) {
        if (!(action instanceof Action.Upgrade upgrade)) {
            throw new IllegalArgumentException("only an upgrade can follow an upgrade path (route)");
        }
        boolean fixed = Stream.concat(
                        Stream.ofNullable(upgrade.image()),
                        pods.stream()
                                .flatMap(pod -> Stream.ofNullable(pod.container()))
                                .flatMap(container -> Stream.ofNullable(container.image())))
                .anyMatch(image -> !Images.repositoryOf(image).equals(image));
        if (fixed) {
            throw new IllegalArgumentException(
                    "an upgrade path (route) needs an image with no tag or digest, because each hop's version becomes its tag");
        }
    }

    private static void checkPodMatchesAction(Action action, PodTemplate pod) {
        String image = pod.container() == null ? null : pod.container().image();
        switch (action) {
            case Action.Upgrade upgrade -> Images.checkTagMatchesVersion(image, upgrade);
            case Action.Job job
            when image == null ->
                throw new IllegalArgumentException("a job needs pod.container.image, on the rollout or on each group");
            case Action.Restart restart
            when pod.container() != null ->
                throw new IllegalArgumentException("a restart runs Slipway's own script, and takes no pod.container");
            case Action.Restart restart
            when pod.prepare() == null && !pod.secrets().isEmpty() ->
                throw new IllegalArgumentException(
                        "a restart has no container to mount pod.secrets in, unless it has pod.prepare");
            case Action.Job job -> {}
            case Action.Restart restart -> {}
        }
    }
}
