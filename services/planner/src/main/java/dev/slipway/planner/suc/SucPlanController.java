package dev.slipway.planner.suc;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rollout.PlanWatch;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.formats.suc.PlanTranslator;
import dev.slipway.formats.yaml.SourceText;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterConnection;
import dev.slipway.kubernetes.client.ClusterException;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.protocol.state.ClusterCredentials;
import dev.slipway.runtime.reconciler.StateStore;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Runs one cluster's system-upgrade-controller Plans while its policy enables that. Only that cluster's planner thread
 * may call it.
 */
public final class SucPlanController implements AutoCloseable {
    /** Flux and Argo CD change related Plans one after another, so changes are debounced. */
    private static final Duration DEBOUNCE = Duration.ofSeconds(2);

    private static final Duration RESYNC_INTERVAL = Duration.ofSeconds(20);

    private final ClusterConnection connection;
    private final Runnable onChange;
    private final SucPlanReconciler reconciler = new SucPlanReconciler();

    /**
     * The resource version at which each Plan was last patched, by name. The informer's cache lags behind the write.
     */
    private final Map<String, String> patchedAt = new HashMap<>();

    private @Nullable SucPlanInformer informer;
    private SucPlanInformer.Observation observation = new SucPlanInformer.NotSynced(null);
    private TranslatedPlans translated = TranslatedPlans.NONE;
    private Instant settledAt = Instant.MIN;
    private @Nullable Reason writeProblem;
    private Instant writeAgainAt = Instant.MIN;

    public SucPlanController(ClusterConnection connection, Runnable onChange) {
        this.connection = connection;
        this.onChange = onChange;
    }

    /** Returns the commands that the Plans call for now. */
    public List<PlannerCommand> commands(StateStore store) {
        Cluster cluster = store.one(Cluster.class).orElse(null);
        follow(cluster, store);
        Instant now = Instant.now();
        observation = informer == null ? new SucPlanInformer.Synced(List.of()) : informer.observe();
        // The policy can arrive just before the credentials. That must not be taken to mean that the Plans are gone.
        if (cluster == null
                || observation instanceof SucPlanInformer.NotSynced
                || (informer == null && cluster.policy().runPlansIn() != null)) {
            return List.of();
        }
        if (informer == null
                && translated.sources().isEmpty()
                && store.all(Rollout.class).stream().noneMatch(SucPlanReconciler::manages)) {
            return List.of();
        }
        List<SourceText> sources = observation instanceof SucPlanInformer.Synced synced
                ? synced.plans().stream()
                        .filter(plan -> !plan.isMarkedForDeletion())
                        .map(SucPlanController::sourceOf)
                        .toList()
                : List.of();
        if (!sources.equals(translated.sources())) {
            translated = TranslatedPlans.of(sources, now);
            settledAt = sources.isEmpty() ? now : now.plus(DEBOUNCE);
        }
        return now.isBefore(settledAt) ? List.of() : reconciler.commands(translated, progress(cluster, store), now);
    }

    public void recordAnswers(List<Event> events) {
        events.stream()
                .filter(Event.Answer.class::isInstance)
                .map(Event.Answer.class::cast)
                .forEach(reconciler::recordAnswer);
    }

    public void writeStatuses(StateStore store) {
        Cluster cluster = store.one(Cluster.class).orElse(null);
        Instant now = Instant.now();
        if (informer == null
                || cluster == null
                || !(observation instanceof SucPlanInformer.Synced synced)
                || now.isBefore(settledAt)
                || now.isBefore(writeAgainAt)) {
            return;
        }
        ClusterProgress progress = progress(cluster, store);
        patchedAt
                .keySet()
                .retainAll(translated.sources().stream().map(SourceText::name).toList());
        try {
            for (GenericKubernetesResource plan : synced.plans()) {
                write(informer, plan, progress, now);
            }
            writeProblem = null;
        } catch (ClusterException e) {
            writeProblem = e.reason();
            writeAgainAt = now.plus(e.kind() == ClusterException.Kind.FORBIDDEN ? RESYNC_INTERVAL : DEBOUNCE);
        }
    }

    public Optional<Instant> requeueAt() {
        Instant now = Instant.now();
        return Optional.ofNullable(informer)
                .flatMap(unused -> Stream.of(settledAt, writeAgainAt, now.plus(RESYNC_INTERVAL))
                        .filter(now.minus(Duration.ofMillis(100))::isBefore)
                        .min(Comparator.naturalOrder()));
    }

    /** Returns the state record of the watch. Until the informer has synced, that is the stored one. */
    public Optional<PlanWatch> watchStatus(StateStore store) {
        Cluster cluster = store.one(Cluster.class).orElse(null);
        String namespace = cluster == null ? null : cluster.policy().runPlansIn();
        if (cluster == null || namespace == null) {
            return Optional.empty();
        }
        Reason problem = switch (observation) {
            case SucPlanInformer.NotSynced notSynced -> notSynced.problem();
            case SucPlanInformer.ControllerRunning running -> running.reason();
            case SucPlanInformer.Synced synced -> null;
        };
        if (informer == null || (problem == null && observation instanceof SucPlanInformer.NotSynced)) {
            return store.one(PlanWatch.class);
        }
        List<Reason> refused = new ArrayList<>(Stream.ofNullable(writeProblem).toList());
        translated
                .invalid()
                .forEach(
                        (plan, why) -> refused.add(about(namespace, plan, Reason.of(ReasonCode.INVALID_REQUEST, why))));
        translated
                .specs()
                .forEach(spec -> reconciler.answerFor(spec).ifPresent(answer -> {
                    if (answer instanceof Event.CommandRefused refusal) {
                        refused.add(about(namespace, requireNonNull(spec.name()), refusal.reason()));
                    }
                }));
        return Optional.of(new PlanWatch(
                cluster.id(),
                namespace,
                translated.sources().stream().map(SourceText::name).toList(),
                problem,
                refused.stream().limit(Reason.MAX_OBJECTS).toList()));
    }

    @Override
    public void close() {
        connection.close();
    }

    private void follow(@Nullable Cluster cluster, StateStore store) {
        String namespace = cluster == null ? null : cluster.policy().runPlansIn();
        ClusterApi api = connection
                .update(
                        namespace == null
                                ? null
                                : store.one(ClusterCredentials.class).orElse(null))
                .orElse(null);
        if (informer != null && !(informer.api.equals(api) && informer.namespace.equals(namespace))) {
            informer.close();
            informer = null;
        }
        if (informer == null && api != null && cluster != null && namespace != null) {
            informer = new SucPlanInformer(api, cluster.id(), namespace, onChange);
        }
    }

    private void write(SucPlanInformer target, GenericKubernetesResource plan, ClusterProgress progress, Instant now) {
        String name = plan.getMetadata().getName();
        String version = plan.getMetadata().getResourceVersion();
        JsonNode stored = Json.MAPPER.valueToTree(plan.getAdditionalProperties().getOrDefault("status", Map.of()));
        Optional.ofNullable(translated.invalid().get(name))
                .map(SucPlanStatus::invalid)
                .or(() -> translated.specs().stream()
                        .filter(spec -> spec.sucPlans().contains(name))
                        .findFirst()
                        .flatMap(spec -> reconciler
                                .answerFor(spec)
                                .map(answer -> SucPlanStatus.of(name, spec, answer, progress))
                                .or(() -> reconciler
                                        .awaitedBy(spec, translated, progress)
                                        .map(SucPlanStatus::behind))))
                .filter(status -> !version.equals(patchedAt.get(name)))
                .flatMap(status -> status.patchFor(stored, now))
                .ifPresent(patch -> {
                    target.writeStatus(name, patch);
                    patchedAt.put(name, version);
                });
    }

    private static Reason about(String namespace, String plan, Reason reason) {
        return new Reason(
                reason.code(),
                "the Plan " + plan + " is not run: " + reason.message(),
                List.of(new ObjectRef("Plan", namespace, plan)),
                reason.remedy());
    }

    private static ClusterProgress progress(Cluster cluster, StateStore store) {
        return new ClusterProgress(
                cluster,
                store.all(Node.class),
                store.all(Rollout.class).stream()
                        .sorted(Comparator.comparing(Rollout::createdAt))
                        .toList(),
                store.all(RolloutNode.class));
    }

    private static SourceText sourceOf(GenericKubernetesResource plan) {
        ObjectMeta metadata = plan.getMetadata();
        return new SourceText(
                metadata.getName(),
                Json.MAPPER.writeValueAsString(Map.of(
                        "apiVersion",
                        PlanTranslator.API_VERSION,
                        "kind",
                        PlanTranslator.KIND,
                        "metadata",
                        Map.of(
                                "name",
                                metadata.getName(),
                                "namespace",
                                metadata.getNamespace(),
                                "labels",
                                metadata.getLabels(),
                                "annotations",
                                metadata.getAnnotations()),
                        "spec",
                        plan.getAdditionalProperties().getOrDefault("spec", Map.of()))));
    }
}
