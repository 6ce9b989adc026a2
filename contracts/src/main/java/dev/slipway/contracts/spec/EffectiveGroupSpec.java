package dev.slipway.contracts.spec;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.schedule.Freeze;
import dev.slipway.contracts.schedule.Schedule;
import dev.slipway.contracts.schedule.Window;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings that apply to one group's nodes: the group's own, and the rollout's where the group has none. */
public record EffectiveGroupSpec(RolloutSpec spec, @Nullable NodeGroup group) {
    private static final String LABEL_PREFIX = "rollout.slipway.dev/";

    public @Nullable String groupName() {
        return group == null ? null : group.name();
    }

    /** Returns the group's index among the rollout's groups. */
    public int rank() {
        return group == null ? 0 : spec.groups().indexOf(group);
    }

    public boolean isDisabled() {
        return group != null && group.disabled();
    }

    /** Whether the node matches this group, regardless of earlier groups. */
    public boolean matches(Node node) {
        return spec.action().appliesTo(node)
                && spec.selector().matches(node.labels())
                && (group == null || group.matches(node));
    }

    public Optional<Concurrency> ownConcurrency() {
        return groupSetting(NodeGroup::concurrency);
    }

    /**
     * Returns how many workers the spec asks to have out of service. A group's own percentage is of its own workers
     * among the given nodes.
     */
    public int requestedWorkerLimit(int workers, Collection<Node> nodes) {
        return ownConcurrency()
                .map(own -> own.outOf(
                        own.percent()
                                ? (int) nodes.stream().filter(this::hasWorker).count()
                                : 0))
                .orElseGet(() -> spec.workerConcurrency().outOf(workers));
    }

    /** Whether the group's workers go together only if their drains do not conflict. */
    public boolean hasAutoConcurrency() {
        return ownConcurrency().orElse(spec.workerConcurrency()).auto();
    }

    public DrainOptions drain() {
        return groupSetting(NodeGroup::drain).orElse(spec.drain());
    }

    public Duration nodeTimeout() {
        return groupSetting(NodeGroup::nodeTimeout).orElse(spec.nodeTimeout());
    }

    public Hooks hooks() {
        return groupSetting(NodeGroup::hooks).orElse(spec.hooks());
    }

    public PodTemplate pod() {
        return groupSetting(NodeGroup::pod).orElse(spec.pod());
    }

    public List<Window> windows() {
        return groupSetting(NodeGroup::schedule)
                .map(Schedule::windows)
                .filter(windows -> !windows.isEmpty())
                .orElse(spec.schedule().windows());
    }

    public Duration soak() {
        return groupSetting(NodeGroup::schedule)
                .map(Schedule::soak)
                .orElse(requireNonNullElse(spec.schedule().soak(), Duration.ZERO));
    }

    public Optional<Schedule.Closure> closureAt(Instant now) {
        List<Freeze> freezes = Stream.concat(
                        spec.schedule().freezes().stream(),
                        groupSetting(NodeGroup::schedule).stream().flatMap(own -> own.freezes().stream()))
                .toList();
        return Schedule.closureAt(windows(), freezes, now);
    }

    /**
     * Identifies the work in a node's done label. For a Plan it is the hash that system-upgrade-controller would
     * compute.
     */
    public String hash() {
        List<String> secrets = pod().hashedSecrets().stream()
                .map(name -> spec.secretFacts().hashes().getOrDefault(name, ""))
                .toList();
        String tag = spec.action().tag().orElse("");
        return groupSetting(NodeGroup::sucPlan)
                .map(plan -> plan.hash(tag, secrets))
                .orElseGet(() -> {
                    // These parts must never change, or finished work would be done again.
                    Container container = requireNonNullElse(pod().container(), Container.EMPTY);
                    List<String> variables = container.env().stream()
                            .map(variable -> variable.name() + "=" + requireNonNullElse(variable.value(), ""))
                            .toList();
                    return ShortId.of(
                            spec.action() instanceof Action.RotateCertificates ? "rotate" : tag,
                            requireNonNullElse(spec.revision(), ""),
                            requireNonNullElse(container.image(), ""),
                            String.join("\0", container.commandLine()),
                            String.join("\0", variables),
                            String.join("", secrets));
                });
    }

    /** The label that holds the hash on a finished node. Slipway's own upgrades need none. */
    public Optional<String> doneLabel() {
        return groupSetting(NodeGroup::sucPlan)
                .map(SucPlan::label)
                .or(() -> Optional.ofNullable(spec.name())
                        .filter(name -> !(spec.action() instanceof Action.Upgrade))
                        .map(name -> LABEL_PREFIX + name));
    }

    public boolean isLabelledDone(Node node) {
        return doneLabel()
                .map(node.labels()::get)
                .filter(value -> value.equals(hash()))
                .isPresent();
    }

    /** Returns all labels that are set on a finished node. */
    public Map<String, String> labels() {
        Map<String, String> labels = new TreeMap<>();
        groupSetting(NodeGroup::labels)
                .orElse(Map.of())
                .forEach((key, value) -> labels.put(
                        key,
                        NodeGroup.expandLabelValue(value, spec.action().tag().orElse(""), hash())));
        doneLabel().ifPresent(key -> labels.put(key, hash()));
        return labels;
    }

    /**
     * Whether one of the group's own labels has a hash against which a guess of a variable or a Secret could be tested.
     */
    public boolean labelsExposeSecretHash() {
        return groupSetting(NodeGroup::labels).orElse(Map.of()).values().stream()
                        .anyMatch(value -> value.contains("$(LATEST_HASH)"))
                && !(pod().hashedSecrets().isEmpty()
                        && requireNonNullElse(pod().container(), Container.EMPTY)
                                .env()
                                .isEmpty());
    }

    public JobTemplate jobTemplate(@Nullable String clusterRegistry) {
        Optional<String> plan = groupSetting(NodeGroup::sucPlan).map(SucPlan::name);
        return new JobTemplate(
                spec.jobs().orRegistry(clusterRegistry),
                pod(),
                plan.orElse(null),
                doneLabel().map(unused -> hash()).orElse(null),
                spec.secretFacts().carried(),
                null);
    }

    private boolean hasWorker(Node node) {
        return !node.isServer()
                && spec.effectiveGroupFor(node)
                        .filter(found -> Objects.equals(found.groupName(), groupName()))
                        .isPresent();
    }

    private <T> Optional<T> groupSetting(Function<NodeGroup, @Nullable T> setting) {
        return group == null ? Optional.empty() : Optional.ofNullable(setting.apply(group));
    }
}
