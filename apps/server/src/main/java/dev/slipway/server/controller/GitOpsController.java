package dev.slipway.server.controller;

import dev.slipway.client.AccessClient;
import dev.slipway.client.ChangeStream;
import dev.slipway.client.Failure;
import dev.slipway.contracts.access.ApiRole;
import dev.slipway.contracts.access.Me;
import dev.slipway.contracts.api.Change;
import dev.slipway.formats.yaml.Diagnostic;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterClients;
import dev.slipway.kubernetes.client.ClusterException;
import dev.slipway.kubernetes.client.Informer;
import dev.slipway.kubernetes.kubeconfig.KubeconfigException;
import dev.slipway.server.discovery.SecretWatcher;
import dev.slipway.server.gitops.FleetView;
import dev.slipway.server.gitops.Gateways;
import dev.slipway.server.gitops.Lanes;
import dev.slipway.server.gitops.ObjectWatcher;
import dev.slipway.server.gitops.WatchContext;
import dev.slipway.server.resources.ResourceWatcher;
import dev.slipway.server.tasks.ServeTask.Message;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the gateway's change stream, and has the watchers reconcile whenever the fleet or an object changes. It stores
 * nothing, and every request that it makes can be repeated, so it may restart at any time.
 */
public final class GitOpsController implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(GitOpsController.class);
    private static final Duration TICK = Duration.ofMillis(50);
    private static final Duration IDLE_PASS = Duration.ofSeconds(1);
    private static final Duration RETRY = Duration.ofSeconds(2);

    private final ControllerSettings settings;
    private final Gateways gateways;
    private final Consumer<Message> output;
    private final ClusterClients clients = new ClusterClients(true);
    private final ClusterClients distrusting = new ClusterClients(false);
    private final FleetView fleet = new FleetView();
    private final Lanes lanes;
    private final AtomicBoolean changed = new AtomicBoolean();
    private final Thread thread =
            Thread.ofPlatform().daemon().name("controller").unstarted(this::run);
    private final List<ObjectWatcher> watchers = new ArrayList<>();
    private List<Message> reported = List.of();

    private GitOpsController(ControllerSettings settings, Gateways gateways, Consumer<Message> output) {
        this.settings = settings;
        this.gateways = gateways;
        this.output = output;
        this.lanes = new Lanes(() -> changed.set(true));
    }

    /** {@code output} receives what the operator should be told, once for each change. */
    public static GitOpsController start(ControllerSettings settings, Gateways gateways, Consumer<Message> output) {
        var controller = new GitOpsController(settings, gateways, output);
        controller.thread.start();
        return controller;
    }

    @Override
    public void close() {
        thread.interrupt();
        lanes.close();
        clients.close();
        distrusting.close();
    }

    @SuppressWarnings("EmptyCatch") // An interrupt is how the controller is stopped.
    private void run() {
        try {
            while (true) {
                try {
                    if (watchers.isEmpty()) {
                        startWatchers();
                    }
                    follow();
                } catch (Failure failure) {
                    report(List.of(error(Gateways.textOf(failure))));
                } catch (ClusterException | KubeconfigException e) {
                    report(List.of(error(String.valueOf(e.getMessage()))));
                } catch (RuntimeException e) {
                    LOG.error("The controller failed, and starts again", e);
                }
                Thread.sleep(RETRY);
            }
        } catch (InterruptedException e) {
            // The process is stopping.
        }
    }

    private void startWatchers() {
        ClusterApi api = clients.connect(settings.account());
        try {
            var shared = new WatchContext(api, api.clusterId(), gateways, fleet, lanes, () -> changed.set(true));
            watchers.add(new SecretWatcher(shared, settings.discovery(), distrusting));
            if (!settings.grants().isEmpty()) {
                watchers.add(new ResourceWatcher(shared, settings.grants(), settings.ownCluster()));
            }
        } catch (ClusterException e) {
            api.close();
            throw e;
        }
    }

    /** Returns when the stream is lost. */
    private void follow() throws InterruptedException {
        Me me = gateways.asAdmin("reading", gateway -> new AccessClient(gateway).me());
        if (me.role() != ApiRole.ADMIN) {
            throw Failure.badInput("the controller needs the API token of an admin, and " + me.name() + " is "
                    + me.role().wireName());
        }
        fleet.reset();
        Instant nextPass = Instant.MIN;
        try (ChangeStream stream = gateways.asAdmin("reading", gateway -> gateway.changes(null))) {
            while (!stream.isLost()) {
                List<Change> changes = stream.take();
                changes.forEach(fleet::apply);
                Instant now = Instant.now();
                if (fleet.isSynced() && (changed.getAndSet(false) || !changes.isEmpty() || now.isAfter(nextPass))) {
                    watchers.forEach(watcher -> watcher.reconcile(now));
                    reportWatches();
                    nextPass = now.plus(IDLE_PASS);
                }
                Thread.sleep(TICK);
            }
        }
    }

    private void reportWatches() {
        List<Informer.State> states = watchers.stream()
                .flatMap(watcher -> watcher.informers().stream())
                .map(Informer::state)
                .toList();
        if (!states.contains(new Informer.Connecting())) {
            List<Message> problems = states.stream()
                    .flatMap(state -> state instanceof Informer.Down(ClusterException cause)
                            ? Stream.of(error(problemOf(cause)))
                            : Stream.empty())
                    .distinct()
                    .toList();
            report(
                    problems.isEmpty()
                            ? List.of(new Message(
                                    null,
                                    "Watching the objects at "
                                            + settings.account().server()))
                            : problems);
        }
    }

    private static String problemOf(ClusterException cause) {
        return cause.kind() == ClusterException.Kind.NOT_FOUND
                ? "the cluster lacks Slipway's CustomResourceDefinitions; install them with `slipway crds | kubectl apply -f -`"
                : cause.reason().message();
    }

    private void report(List<Message> messages) {
        if (!messages.equals(reported) && !Thread.currentThread().isInterrupted()) {
            reported = messages;
            messages.forEach(output);
        }
    }

    private static Message error(String text) {
        return new Message(Diagnostic.Severity.ERROR, "the controller cannot watch: " + text);
    }
}
