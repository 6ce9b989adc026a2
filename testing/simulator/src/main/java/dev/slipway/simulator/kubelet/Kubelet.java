package dev.slipway.simulator.kubelet;

import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.simulator.cluster.NodeSpec;
import dev.slipway.simulator.cluster.SimulatedRole;
import dev.slipway.simulator.cluster.Timing;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Simulates one node, and lets a test inject faults into it.
 *
 * <p>One thread owns the node's state. An event (a pod, a timer or a fault) changes that state, and a sync then writes
 * whatever the API does not show yet. A failed sync is retried, so an API outage delays updates but loses none. Faults
 * apply in the order in which they are set, and appear in the API shortly after the call returns.
 */
public final class Kubelet {

    private static final Logger LOG = LoggerFactory.getLogger(Kubelet.class);
    private static final Duration RETRY = Duration.ofMillis(250);
    private static final Duration AFTER_START = Duration.ofSeconds(3);
    private static final Duration REGISTRATION_TIMEOUT = Duration.ofMinutes(1);

    private final NodeSpec spec;
    private final Timing timing;
    private final AddOns addOns;
    private final Map<String, HelmPodWorker> helmPods = new LinkedHashMap<>();
    private final Function<Pod, HelmPodWorker> newHelmPod;
    private final EventLoop loop;
    private final InjectedFaults faults;
    private final SimulatedHost host;
    private final NodeReporter node;
    private final NodePods pods;
    private final MirrorPods mirrorPods;
    private final CountDownLatch registered = new CountDownLatch(1);
    private volatile @Nullable KubernetesClientException lastFailure;
    private boolean retryScheduled;
    private boolean shutDown;
    private int startsSeen;

    Kubelet(
            KubeletClient api,
            NodePasswordAuthenticator authenticator,
            AddOns addOns,
            ClusterSpec cluster,
            NodeSpec spec,
            Runnable onRestart) {
        this.spec = spec;
        this.addOns = addOns;
        timing = cluster.timing();
        loop = new EventLoop(cluster.name() + "/" + spec.name(), this::sync);
        faults = new InjectedFaults(cluster.timing());
        String version = Objects.requireNonNullElse(spec.version(), cluster.version());
        host = new SimulatedHost(
                spec.name(), authenticator, version, cluster.timing().mirrorPodLag(), faults, loop, onRestart);
        node = new NodeReporter(api, new NodeObjects(cluster, spec), host);
        pods = new NodePods(pod -> new PodWorker(api, host, faults, loop, pod));
        newHelmPod = pod -> new HelmPodWorker(api, addOns, loop, pod);
        mirrorPods = new MirrorPods(api, cluster.distribution(), spec, pods);
    }

    public String name() {
        return spec.name();
    }

    public NodeSpec spec() {
        return spec;
    }

    /** Returns the version that the host really runs, whatever the API shows. */
    public String version() {
        return host.version();
    }

    /** Returns how often the node's service was really restarted. */
    public int restarts() {
        return host.restarts();
    }

    /** Returns how many upgrade, restart and user job pods have started on this node, whatever their outcome. */
    public int upgradePods() {
        return host.upgradePods();
    }

    /** Returns how often the node's certificates were rotated. */
    public int rotations() {
        return host.rotations();
    }

    /** Returns the content of {@code /etc/rancher/node/password}, or empty if there is no such file. */
    public Optional<String> password() {
        return Optional.ofNullable(host.disk().password);
    }

    /** Changes or removes the password file. This has no effect until the service next starts. */
    public Kubelet setPassword(@Nullable String password) {
        host.disk().password = password;
        return this;
    }

    /** Returns the host's files, which a test may inspect or change. */
    public HostDisk disk() {
        return host.disk();
    }

    public Kubelet reboot() {
        return change(() -> {
            shutDown = false;
            host.reboot();
        });
    }

    /** Renews the Lease once more and then stops reporting until {@link #reboot}. The Node stays Ready. */
    public Kubelet shutDown() {
        return change(() -> {
            node.leaseIsDue();
            loop.post(() -> shutDown = true);
        });
    }

    /** Lists this IP address in the Node. A real API server connects to it for pod logs, so use a loopback address. */
    public Kubelet setAddress(String address) {
        return change(() -> node.setAddress(address));
    }

    /** Boots from a new disk, which has this password file or none. */
    public Kubelet reinstall(@Nullable String password) {
        return change(() -> host.reinstall(password));
    }

    /** Makes Job pods wait in ErrImagePull and then ImagePullBackOff, until {@link #allowImagePulls}. */
    public Kubelet failImagePulls(String registryError) {
        return failImagePullsOf("", registryError);
    }

    /** Fails only the pulls of images whose names contain this text. */
    public Kubelet failImagePullsOf(String part, String registryError) {
        return change(() -> {
            faults.unpullable = part;
            faults.pullError = registryError;
        });
    }

    public Kubelet allowImagePulls() {
        return change(() -> faults.pullError = null);
    }

    /** Makes upgrades print these lines and exit with 1 without changing the node, until {@link #allowUpgrades}. */
    public Kubelet failUpgrades(String... logLines) {
        String log = String.join("\n", logLines) + "\n";
        return change(() -> faults.upgradeFailure = log);
    }

    /** Makes saving an etcd snapshot print this line and exit with 1. Null removes the fault. */
    public Kubelet failSnapshots(@Nullable String line) {
        return change(() -> faults.snapshotFailure = line);
    }

    /** Makes saving an etcd snapshot exit with 0 without creating a record. */
    public Kubelet loseSnapshots(boolean lose) {
        return change(() -> faults.snapshotsUnrecorded = lose);
    }

    public Kubelet allowUpgrades() {
        return change(() -> faults.upgradeFailure = null);
    }

    /** Makes the pod of an upgrade or restart fail with exit code 255, although the action succeeds. */
    public Kubelet killUpgradePods(boolean kill) {
        return change(() -> faults.killUpgradePods = kill);
    }

    /** Makes upgrade pods run without doing anything, until {@link #releaseUpgrades}. */
    public Kubelet holdUpgrades() {
        return change(() -> faults.holdUpgrades = true);
    }

    public Kubelet releaseUpgrades() {
        return change(() -> faults.holdUpgrades = false);
    }

    /** Makes the next restart last until {@link #comeBack}. */
    public Kubelet stayDownAfterRestart() {
        return change(() -> faults.stayDown = true);
    }

    /** Makes the service fail to start on this version, with these lines in its journal. An empty version removes the fault. */
    public Kubelet failToStartOn(String version, String... journal) {
        return change(() -> {
            faults.unstartable = version;
            faults.startFailure = String.join("\n", journal) + "\n";
        });
    }

    public Kubelet comeBack() {
        return change(() -> faults.stayDown = false);
    }

    /** A node that is not Ready renews no Lease, starts no pod and finishes no deletion. */
    public Kubelet setReady(boolean ready) {
        return change(() -> faults.notReady = !ready);
    }

    /** Changes only the EtcdIsVoter condition, on a node that has it. */
    public Kubelet setVoterHealthy(boolean healthy) {
        return change(() -> faults.voterUnhealthy = !healthy);
    }

    /** Makes the node go down for this long whenever another server restarts. Zero removes the fault. */
    public Kubelet flapWhenAnotherServerRestarts(Duration time) {
        return change(() -> faults.flapTime = time);
    }

    /** Keeps the pods that start from now on, including mirror pods, from becoming Ready until this is turned off. */
    public Kubelet keepPodsUnready(boolean unready) {
        return change(() -> faults.podsUnready = unready);
    }

    public Kubelet setPodStartDelay(Duration delay) {
        return change(() -> faults.podStartDelay = delay);
    }

    public Kubelet setRestartTime(Duration time) {
        return change(() -> faults.restartTime = time);
    }

    /** Makes each later restart also stop and start this service. */
    public Kubelet host(HostedService service) {
        return change(() -> faults.hosted.add(service));
    }

    /** Renews the Lease now, for a fleet whose Leases are renewed too rarely to show that a node is back. */
    public Kubelet renewLease() {
        return change(node::leaseIsDue);
    }

    /** Writes the Node's status with only a new timestamp, as a real kubelet does every five minutes. */
    public Kubelet reportStatus() {
        return change(node::statusIsDue);
    }

    void start() {
        loop.post(this::heartbeat);
    }

    void awaitRegistration() {
        try {
            if (!registered.await(REGISTRATION_TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
                throw new IllegalStateException("Node " + name() + " could not register", lastFailure);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while node " + name() + " registered", e);
        }
    }

    void stop() {
        loop.close();
    }

    void onPodUpdate(Pod pod) {
        loop.post(() -> {
            if (AddOns.isHelmPod(pod)) {
                helmPods.computeIfAbsent(pod.getMetadata().getUid(), uid -> newHelmPod.apply(pod))
                        .onUpdate(pod);
            } else {
                pods.onUpdate(pod);
            }
        });
    }

    void onPodDelete(Pod pod) {
        loop.post(() -> {
            helmPods.remove(pod.getMetadata().getUid());
            pods.onDelete(pod);
        });
    }

    void anotherServerRestarts() {
        loop.post(host::flap);
    }

    private Kubelet change(Runnable fault) {
        loop.post(fault);
        return this;
    }

    private void heartbeat() {
        node.leaseIsDue();
        loop.postAfter(timing.leaseRenewal(), this::heartbeat);
    }

    private void renewAfterStart(Duration left) {
        Duration interval = timing.leaseRenewalAfterStart();
        if (interval.compareTo(timing.leaseRenewal()) < 0 && left.isPositive()) {
            loop.postAfter(interval, () -> {
                node.leaseIsDue();
                renewAfterStart(left.minus(interval));
            });
        }
    }

    private void sync() {
        if (shutDown) {
            return;
        }
        boolean synced = attempt(host::finishRestartIfDue);
        if (host.isUp() && startsSeen < host.restarts()) {
            startsSeen = host.restarts();
            renewAfterStart(AFTER_START);
        }
        if (host.isUp() && spec.has(SimulatedRole.CONTROL_PLANE)) {
            synced &= attempt(() -> addOns.serverRuns(name(), host.version()));
        }
        synced &= host.hasJoined() && attempt(node::sync);
        if (synced && host.isUp()) {
            synced = attempt(() -> node.uid().ifPresent(uid -> mirrorPods.sync(uid, host.staticPodVersion())));
            for (PodWorker worker : pods.workers()) {
                synced &= attempt(worker::sync);
            }
            for (HelmPodWorker worker : helmPods.values()) {
                synced &= attempt(worker::sync);
            }
        }
        if (synced) {
            registered.countDown();
        } else if (!retryScheduled) {
            retryScheduled = true;
            loop.postAfter(RETRY, () -> retryScheduled = false);
        }
    }

    private boolean attempt(Runnable writes) {
        try {
            writes.run();
            return true;
        } catch (KubernetesClientException e) {
            LOG.debug("Node {} will repeat a write: {}", name(), e.getMessage());
            lastFailure = e;
            return false;
        }
    }
}
