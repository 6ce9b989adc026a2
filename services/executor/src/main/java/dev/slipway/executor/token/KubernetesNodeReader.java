package dev.slipway.executor.token;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.Token;
import dev.slipway.executor.drain.SurgeClient;
import dev.slipway.executor.gates.HelmReader;
import dev.slipway.executor.gates.rules.HelmPod;
import dev.slipway.executor.jobs.JobClient;
import dev.slipway.executor.jobs.JobStatus;
import dev.slipway.executor.jobs.MergePatches;
import dev.slipway.executor.node.DisarmFacts;
import dev.slipway.executor.node.JobFacts;
import dev.slipway.executor.node.NodeReader;
import dev.slipway.executor.node.StaticPod;
import dev.slipway.executor.readers.GenericResourceReader;
import dev.slipway.executor.readers.PodReader;
import dev.slipway.executor.worker.ParallelCalls;
import dev.slipway.executor.worker.ResourceVersionTracker;
import dev.slipway.executor.worker.SharedInformers;
import dev.slipway.executor.worker.WatchedJob;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.LeaseReader;
import dev.slipway.kubernetes.mapping.NodeMapper;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a real cluster for one token. It remembers the Node and Job that it last returned, for the conditional write
 * that follows.
 */
class KubernetesNodeReader implements NodeReader {
    private static final List<String> SERVER_LABELS = List.of("etcd", "control-plane", "master");
    private static final String API_SERVER = "kube-apiserver";
    private static final List<String> COMPONENTS =
            List.of("etcd", API_SERVER, "kube-controller-manager", "kube-scheduler");
    private static final Pattern TAGGED_VERSION = Pattern.compile(":(v\\d+\\.\\d+\\.\\d+)[^/]*$");

    /**
     * A watch can stall without failing, so the cache is trusted only this long after the API server last returned the
     * Node.
     */
    private static final Duration MAX_CACHE_AGE = Duration.ofSeconds(2);

    /** A response this recent counts as a fresh read, because a pause between two calls can be as long. */
    private static final Duration FRESH_RESPONSE_AGE = Duration.ofMillis(250);

    private record Heartbeat(Optional<Instant> time, long readAt) {}

    final WatchedJob watchedJob;
    final WatchedJob watchedDisarmJob;

    @Nullable
    Job disarmJobAsRead;

    private final ClusterApi api;
    private final SharedInformers informers;
    private final Token token;
    private io.fabric8.kubernetes.api.model.@Nullable Node node;
    private long respondedAt = System.nanoTime();
    private boolean justWritten;
    private boolean mustReadLive;
    private boolean isFromCache;
    private @Nullable JobStatus job;

    /** Whether this reconcile has already read the Job from the API server, because the cache could not be used. */
    private boolean jobJustRead;

    private @Nullable Heartbeat heartbeat;

    KubernetesNodeReader(ClusterApi api, SharedInformers informers, Token token) {
        this.api = api;
        this.informers = informers;
        this.token = token;
        this.watchedJob = new WatchedJob(new JobClient(api, token.jobNamespace()), informers, token.id());
        this.watchedDisarmJob =
                new WatchedJob(new JobClient(api, token.jobNamespace()), informers, token.disarmJobId());
    }

    @Override
    public Optional<Node> node() {
        jobJustRead = false;
        if (!justWritten || !ResourceVersionTracker.isWithin(FRESH_RESPONSE_AGE, respondedAt)) {
            recordResponse(readNode());
        }
        justWritten = false;
        Optional<Node> own = ownNode();
        if (own.isEmpty()) {
            // The Node would also be missing if the client were connected to the wrong cluster.
            api.requireIdentity(token.clusterId());
        }
        return own;
    }

    @Override
    public Optional<Node> cachedNode() {
        jobJustRead = false;
        if (mustReadLive || !ResourceVersionTracker.isWithin(MAX_CACHE_AGE, respondedAt)) {
            return Optional.empty();
        }
        return informers.node(token.node()).flatMap(watched -> {
            Mark mark = NodeMapper.mark(watched);
            if (node == null && mark != null && mark.token().equals(token.id())) {
                // Another worker began this token, and the cache has not yet been compared with a response from the API
                // server.
                return Optional.empty();
            }
            if (node == null || ResourceVersionTracker.isLater(watched, node)) {
                node = watched;
                isFromCache = true;
            }
            return ownNode();
        });
    }

    @Override
    public boolean isCordonedByAnotherClient() {
        return MergePatches.isManagedByAnotherClient(fullNode(), "unschedulable");
    }

    @Override
    public Map<String, String> annotations() {
        return nodeAsRead().getMetadata().getAnnotations();
    }

    @Override
    public List<Ledger.Entry> ledger() {
        return LeaseReader.ledger(LeaseReader.read(api)).map(Ledger::tokens).orElse(List.of());
    }

    /** A label selector has no "or", and three short lists cost less than one that includes every worker. */
    @Override
    public List<Node> otherServers() {
        return ParallelCalls.map(
                        SERVER_LABELS,
                        role -> api.read(
                                "list",
                                "nodes",
                                client -> client.nodes()
                                        .withLabel("node-role.kubernetes.io/" + role)
                                        .list()))
                .stream()
                .flatMap(list -> list.getItems().stream())
                .map(server -> NodeMapper.of(token.clusterId(), server))
                .filter(server -> !server.name().equals(token.node()))
                .distinct()
                .toList();
    }

    @Override
    public boolean hasSurgedPods() {
        return !new SurgeClient(api).surgedOn(token.node()).isEmpty();
    }

    @Override
    public JobFacts job() {
        if (!jobJustRead) {
            job = watchedJob.read();
        }
        jobJustRead = false;
        return jobAsRead().facts().orLog(informers.logOfDeletedPod(token.id()));
    }

    @Override
    public JobFacts cachedJob() {
        Optional<JobStatus> cached = watchedJob.cached();
        job = cached.orElseGet(watchedJob::read);
        jobJustRead = cached.isEmpty();
        return job.facts().orLog(informers.logOfDeletedPod(token.id()));
    }

    @Override
    public DisarmFacts disarmJob() {
        JobStatus status = watchedDisarmJob.cached().orElseGet(watchedDisarmJob::read);
        disarmJobAsRead = status.job();
        return new DisarmFacts(
                status.facts(),
                status.pods().output().stream().flatMap(String::lines).toList());
    }

    @Override
    public Optional<Instant> heartbeat() {
        if (heartbeat == null || !ResourceVersionTracker.isWithin(FRESH_RESPONSE_AGE, heartbeat.readAt)) {
            heartbeat = new Heartbeat(readHeartbeat(), System.nanoTime());
        }
        return heartbeat.time;
    }

    private Optional<Instant> readHeartbeat() {
        Lease lease = api.<@Nullable Lease>read(
                "get",
                "leases",
                client -> client.leases()
                        .inNamespace("kube-node-lease")
                        .withName(token.node())
                        .get());
        return Optional.ofNullable(lease)
                .map(Lease::getSpec)
                .map(spec -> spec.getRenewTime())
                .map(ZonedDateTime::toInstant);
    }

    @Override
    public List<StaticPod> staticPods() {
        return api
                .read(
                        "list",
                        "pods",
                        client -> client.pods()
                                .inNamespace("kube-system")
                                .withField("spec.nodeName", token.node())
                                .list())
                .getItems()
                .stream()
                .filter(pod -> pod.getMetadata().getAnnotations().containsKey(PodReader.MIRROR)
                        && COMPONENTS.stream().anyMatch(component -> runs(pod, component)))
                .map(pod -> new StaticPod(
                        ObjectRef.pod("kube-system", pod.getMetadata().getName()),
                        Readiness.isPodReady(pod),
                        runs(pod, API_SERVER) ? versionOf(pod) : null))
                .toList();
    }

    @Override
    public List<HelmPod> helmPods() {
        return new HelmReader(new GenericResourceReader(api)).podsEverywhere();
    }

    io.fabric8.kubernetes.api.model.Node nodeAsRead() {
        return Objects.requireNonNull(node);
    }

    /**
     * Returns the Node with its managed fields and images, which the informer drops. A write is still conditional on
     * {@link #nodeAsRead}.
     */
    io.fabric8.kubernetes.api.model.Node fullNode() {
        return isFromCache ? Objects.requireNonNullElse(readNode(), nodeAsRead()) : nodeAsRead();
    }

    JobStatus jobAsRead() {
        return Objects.requireNonNull(job);
    }

    /** If the write fails, the next reconcile reads from the API server. */
    void writeNode(UnaryOperator<io.fabric8.kubernetes.api.model.Node> write) {
        mustReadLive = true;
        justWritten = false;
        recordResponse(write.apply(nodeAsRead()));
        justWritten = true;
    }

    /** If the write fails, the next reconcile reads from the API server. */
    void writeJob(Consumer<Job> write) {
        mustReadLive = true;
        write.accept(Objects.requireNonNull(jobAsRead().job()));
        mustReadLive = false;
    }

    private void recordResponse(io.fabric8.kubernetes.api.model.@Nullable Node answer) {
        node = answer;
        isFromCache = false;
        respondedAt = System.nanoTime();
        mustReadLive = answer == null;
    }

    private io.fabric8.kubernetes.api.model.@Nullable Node readNode() {
        return api.<io.fabric8.kubernetes.api.model.@Nullable Node>read(
                "get", "nodes", client -> client.nodes().withName(token.node()).get());
    }

    private Optional<Node> ownNode() {
        return Optional.ofNullable(node)
                .filter(found -> found.getMetadata().getUid().equals(token.nodeUid()))
                .map(found -> NodeMapper.of(token.clusterId(), found));
    }

    private boolean runs(Pod pod, String component) {
        return pod.getMetadata().getName().equals(component + "-" + token.node());
    }

    private static @Nullable Version versionOf(Pod pod) {
        Matcher tag =
                TAGGED_VERSION.matcher(pod.getSpec().getContainers().getFirst().getImage());
        return tag.find() ? Version.tryParse(tag.group(1)).orElse(null) : null;
    }
}
