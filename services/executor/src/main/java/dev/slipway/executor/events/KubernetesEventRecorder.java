package dev.slipway.executor.events;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.token.Token;
import dev.slipway.executor.drain.EvictedPod;
import dev.slipway.executor.node.NodeAction;
import dev.slipway.executor.readers.GenericResourceReader;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterException;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.api.model.ObjectReferenceBuilder;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes one token's Kubernetes Events, in order, on a thread of its own. Events are a courtesy: one that fails or does
 * not fit in the queue is dropped, and the node never waits for it.
 */
public final class KubernetesEventRecorder implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(KubernetesEventRecorder.class);
    private static final String COMPONENT = "slipway";
    private static final int MAX_QUEUED = 500;
    private static final Duration FLUSH_TIMEOUT = Duration.ofSeconds(2);

    private final ClusterApi api;
    private final Token token;
    private final ThreadPoolExecutor sender = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.MINUTES,
            new ArrayBlockingQueue<>(MAX_QUEUED),
            Thread.ofVirtual().name("kubernetes-events").factory(),
            new ThreadPoolExecutor.DiscardPolicy());

    /** Only the sender's thread uses the two sets. */
    private final Set<String> sent = new HashSet<>();

    private final Set<String> forbiddenNamespaces = new HashSet<>();

    public KubernetesEventRecorder(ClusterApi api, Token token) {
        this.api = api;
        this.token = token;
    }

    public void markWritten(NodeAction.WriteMark write) {
        ObjectReference node = reference("v1", "Node", null, token.node(), token.nodeUid());
        // Kubernetes accepts the Events of a cluster-scoped object only in this namespace.
        EventText.ofMark(token, write).forEach(text -> enqueue("default", text, () -> node, null));
    }

    /** The Event goes on the pod's workload, because the pod is about to disappear. */
    public void evicted(EvictedPod evicted) {
        ObjectRef ref = evicted.facts().ref();
        ObjectReference pod = reference(
                "v1", "Pod", ref.namespace(), ref.name(), evicted.facts().uid());
        enqueue(
                pod.getNamespace(),
                EventText.ofEviction(token, evicted),
                () -> workloadOf(evicted).orElse(pod),
                pod);
    }

    /** Gives the queued Events a moment. By now the node is back in service, or another worker has it. */
    @Override
    public void close() {
        sender.shutdown();
        try {
            sender.awaitTermination(FLUSH_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        sender.shutdownNow();
    }

    private void enqueue(
            String namespace, EventText text, Supplier<ObjectReference> about, @Nullable ObjectReference pod) {
        // The name is derived, so that an executor that takes over cannot repeat an Event.
        String name = COMPONENT + "." + ShortId.of(token.id(), text.reason(), pod == null ? "" : pod.getUid());
        String at = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        sender.execute(() -> {
            if (forbiddenNamespaces.contains(namespace) || !sent.add(name)) {
                return;
            }
            try {
                Event event = new EventBuilder()
                        .withNewMetadata()
                        .withNamespace(namespace)
                        .withName(name)
                        .endMetadata()
                        .withInvolvedObject(about.get())
                        .withRelated(pod)
                        .withType(text.warning() ? "Warning" : "Normal")
                        .withReason(text.reason())
                        .withMessage(text.message())
                        .withNewSource(COMPONENT, null)
                        .withReportingComponent(COMPONENT)
                        .withFirstTimestamp(at)
                        .withLastTimestamp(at)
                        .withCount(1)
                        .build();
                api.<@Nullable String>bestEffort(
                        "create",
                        "events",
                        client -> client.raw("/api/v1/namespaces/" + namespace + "/events", "POST", event));
            } catch (ClusterException e) {
                if (e.kind() == ClusterException.Kind.FORBIDDEN) {
                    forbiddenNamespaces.add(namespace);
                }
                LOG.debug("Dropped the Event {} of {}: {}", text.reason(), token.node(), e.getMessage());
            }
        });
    }

    /** {@code kubectl describe} finds Events by UID. A pod has the UID of its controller, but not of its Deployment. */
    private Optional<ObjectReference> workloadOf(EvictedPod evicted) {
        String namespace = evicted.facts().ref().namespace();
        return Optional.ofNullable(evicted.facts().workload())
                .filter(workload -> workload.kind().equals("Deployment"))
                .flatMap(this::deployment)
                .or(() -> evicted.pod().getMetadata().getOwnerReferences().stream()
                        .filter(owner -> Boolean.TRUE.equals(owner.getController()))
                        .findFirst()
                        .map(owner -> reference(
                                owner.getApiVersion(), owner.getKind(), namespace, owner.getName(), owner.getUid())));
    }

    private Optional<ObjectReference> deployment(ObjectRef ref) {
        if (!GenericResourceReader.isObjectName(ref.name())) {
            return Optional.empty();
        }
        try {
            return api.bestEffort(
                            "get",
                            "deployments.apps",
                            client -> Optional.ofNullable(client.apps()
                                    .deployments()
                                    .inNamespace(ref.namespace())
                                    .withName(ref.name())
                                    .get()))
                    .map(found -> reference(
                            "apps/v1",
                            ref.kind(),
                            ref.namespace(),
                            ref.name(),
                            found.getMetadata().getUid()));
        } catch (ClusterException e) {
            return Optional.empty();
        }
    }

    private static ObjectReference reference(
            String apiVersion, String kind, @Nullable String namespace, String name, String uid) {
        return new ObjectReferenceBuilder()
                .withApiVersion(apiVersion)
                .withKind(kind)
                .withNamespace(namespace)
                .withName(name)
                .withUid(uid)
                .build();
    }
}
