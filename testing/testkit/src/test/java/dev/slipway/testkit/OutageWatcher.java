package dev.slipway.testkit;

import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.Watch;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Records when each app had no ready pod, and how many of its pods were removed. It goes by the label {@code app} and
 * shares no code with Slipway, so it can judge Slipway's own report.
 */
public final class OutageWatcher implements Watcher<Pod>, AutoCloseable {
    private static final class App {
        final Set<String> ready = new HashSet<>();
        final Set<String> removed = new HashSet<>();
        final List<Duration> outages = new ArrayList<>();
        Long downSinceNanos;

        /** Includes an outage that is not over. */
        List<Duration> outagesSoFar() {
            List<Duration> all = new ArrayList<>(outages);
            if (downSinceNanos != null) {
                all.add(Duration.ofNanos(System.nanoTime() - downSinceNanos));
            }
            return all;
        }
    }

    private final Map<String, App> apps = new HashMap<>();
    private final int podsAtStart;
    private final Watch watch;
    private WatcherException failure;

    public OutageWatcher(KubernetesClient client) {
        var pods = client.pods().inNamespace("default").withLabel("app");
        var list = pods.list();
        podsAtStart = list.getItems().size();
        list.getItems().forEach(pod -> eventReceived(Action.ADDED, pod));
        watch = pods.watch(
                new ListOptionsBuilder()
                        .withResourceVersion(list.getMetadata().getResourceVersion())
                        .build(),
                this);
    }

    public int podsAtStart() {
        return podsAtStart;
    }

    /** Returns the number of outages of each app that had any. */
    public SortedMap<String, Integer> outages() {
        return nonZero(app -> app.outagesSoFar().size(), 0);
    }

    /** Returns the time without a ready pod of each app that had any. */
    public SortedMap<String, Duration> downtime() {
        return nonZero(app -> app.outagesSoFar().stream().reduce(Duration.ZERO, Duration::plus), Duration.ZERO);
    }

    /** Returns by app how many pods were evicted or deleted, by anyone. */
    public SortedMap<String, Integer> removals() {
        return nonZero(app -> app.removed.size(), 0);
    }

    @Override
    public synchronized void eventReceived(Action action, Pod pod) {
        App app = apps.computeIfAbsent(pod.getMetadata().getLabels().get("app"), unused -> new App());
        String uid = pod.getMetadata().getUid();
        if (action == Action.DELETED || pod.isMarkedForDeletion()) {
            app.removed.add(uid);
        }
        if (!app.removed.contains(uid) && Readiness.isPodReady(pod)) {
            app.ready.add(uid);
            if (app.downSinceNanos != null) {
                app.outages.add(Duration.ofNanos(System.nanoTime() - app.downSinceNanos));
                app.downSinceNanos = null;
            }
        } else if (app.ready.remove(uid) && app.ready.isEmpty()) {
            app.downSinceNanos = System.nanoTime();
        }
    }

    @Override
    public synchronized void onClose(WatcherException cause) {
        failure = cause;
    }

    @Override
    public void close() {
        watch.close();
    }

    private synchronized <T> SortedMap<String, T> nonZero(Function<App, T> measure, T zero) {
        if (failure != null) {
            throw new AssertionError("The watch on the pods has a gap", failure);
        }
        SortedMap<String, T> values = new TreeMap<>();
        apps.forEach((name, app) -> values.put(name, measure.apply(app)));
        values.values().removeIf(zero::equals);
        return values;
    }
}
