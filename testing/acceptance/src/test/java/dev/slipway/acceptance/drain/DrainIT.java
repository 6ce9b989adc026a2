package dev.slipway.acceptance.drain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.executor.drain.ClusterDrains;
import dev.slipway.executor.drain.NodeDrainer;
import dev.slipway.executor.node.DrainProgress;
import dev.slipway.executor.readers.ConversionCache;
import dev.slipway.executor.readers.ForecastInputReader;
import dev.slipway.kubernetes.client.ClusterApi;
import dev.slipway.kubernetes.client.ClusterClients;
import dev.slipway.kubernetes.kubeconfig.Kubeconfig;
import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.testkit.AuditLog;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.ObjectHistory;
import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares the executor's drain with the real {@code kubectl drain}, on identical nodes of the real control plane. */
class DrainIT {
    private static final String SLIPWAY_NODE = "worker-1";
    private static final String KUBECTL_NODE = "worker-2";

    private final ClusterClients clients = new ClusterClients(false);
    private final Testbed bed =
            Testbed.start(ClusterSpec.k3s("edge", "v1.33.5+k3s1").workers(3));
    private final ClusterApi api =
            clients.connect(Kubeconfig.parse(bed.operator().kubeconfigText(), null));

    private final ClusterDrains drains = new ClusterDrains(
            () -> bed.client().nodes().list().getItems(), new ConversionCache<>(ForecastInputReader::nodeCapacity));

    @AfterEach
    void close() {
        clients.close();
        bed.close();
    }

    @ParameterizedTest
    @CsvSource({"false, false, bare owned", "false, true, bare owned scratch", "true, true, scratch", "true, false, ''"
    })
    void theSamePodsAreEvictedOrBlockAsWithKubectl(
            boolean evictUnmanaged, boolean protectEmptyDir, String expectedBlockers) {
        bed.workloads().daemonSet("cni");
        SamplePods ours = new SamplePods(bed, SLIPWAY_NODE);
        SamplePods theirs = new SamplePods(bed, KUBECTL_NODE);
        ours.populate();
        theirs.populate();

        CommandResult kubectl = bed.kubectl(
                "drain",
                KUBECTL_NODE,
                "--ignore-daemonsets",
                "--force=" + evictUnmanaged,
                "--delete-emptydir-data=" + !protectEmptyDir);
        List<String> theirBlockers = Pattern.compile("default/(\\S+)")
                .matcher(kubectl.exitCode() == 0 ? "" : kubectl.stderr())
                .results()
                .map(match -> SamplePods.kindOf(match.group(1)))
                .distinct()
                .sorted()
                .toList();
        List<String> ourBlockers;
        try (NodeDrainer drain = drain(evictUnmanaged, protectEmptyDir)) {
            DrainProgress end = until(
                    drain,
                    progress -> progress instanceof DrainProgress.Drained
                            || waitsFor(progress, ReasonCode.UNMANAGED_PODS)
                            || waitsFor(progress, ReasonCode.EMPTYDIR_DATA));
            ourBlockers = end instanceof DrainProgress.Waiting waiting
                    ? waiting.reason().objects().stream()
                            .map(pod -> SamplePods.kindOf(pod.name()))
                            .sorted()
                            .toList()
                    : List.of();
        }

        assertThat(ourBlockers).isEqualTo(theirBlockers);
        assertThat(String.join(" ", ourBlockers)).isEqualTo(expectedBlockers);
        assertThat(ours.kindsPresent())
                .isEqualTo(theirs.kindsPresent())
                .hasSize(ourBlockers.isEmpty() ? 2 : 8)
                .contains("cni", "static");
    }

    @Test
    void aDrainThatDeletesBypassesAPdbAndRemovesOnlySelectedPods() {
        bed.workloads().deploymentOn(SLIPWAY_NODE, "held", 1).pdb("held", 0).barePod("spared", SLIPWAY_NODE);
        var options = new DrainOptions(
                true,
                Duration.ofMinutes(1),
                false,
                false,
                false,
                true,
                Duration.ofSeconds(7),
                null,
                Selector.parse("app=held"),
                List.of());

        try (NodeDrainer drain = new NodeDrainer(api, drains, SLIPWAY_NODE, options, () -> {});
                var pods = new ObjectHistory<>(bed.client().pods().inNamespace("default"))) {
            until(drain, DrainProgress.Drained.class::isInstance);
            assertThat(pods.first(
                            "the grace period",
                            pod -> Long.valueOf(7).equals(pod.getMetadata().getDeletionGracePeriodSeconds())))
                    .isPositive();
        }

        assertThat(bed.audit().writesBy(bed.operator()))
                .extracting(request -> request.verb() + " " + request.resource())
                .containsExactly("delete pods");
    }

    @Test
    void aPodStuckTerminatingIsSkippedAndADaemonSetPodCanBlock() {
        bed.workloads().daemonSet("cni").barePod("stuck", SLIPWAY_NODE);
        bed.kubectl("patch", "pod", "stuck", "-p", "{\"metadata\":{\"finalizers\":[\"example.com/hold\"]}}")
                .assertSuccess();
        Function<Boolean, NodeDrainer> drainOf = protect -> new NodeDrainer(
                api,
                drains,
                SLIPWAY_NODE,
                new DrainOptions(
                        true,
                        Duration.ofMinutes(1),
                        true,
                        false,
                        protect,
                        false,
                        Duration.ZERO,
                        Duration.ofSeconds(1),
                        null,
                        List.of()),
                () -> {});

        try (NodeDrainer blocked = drainOf.apply(true);
                NodeDrainer drain = drainOf.apply(false)) {
            until(blocked, progress -> waitsFor(progress, ReasonCode.DAEMON_SET_PODS));
            until(drain, DrainProgress.Drained.class::isInstance);
            assertThat(bed.client()
                            .pods()
                            .inNamespace("default")
                            .withName("stuck")
                            .require()
                            .isMarkedForDeletion())
                    .isTrue();
        } finally {
            bed.kubectl("patch", "pod", "stuck", "-p", "{\"metadata\":{\"finalizers\":null}}")
                    .assertSuccess();
        }
    }

    @Test
    void aPdbBlocksBothDrainsAndItsChangeUnblocksSlipwayWithoutPolling() {
        bed.workloads()
                .deploymentOn(SLIPWAY_NODE, "ours", 3)
                .pdb("ours", 0)
                .deploymentOn(KUBECTL_NODE, "theirs", 3)
                .pdb("theirs", 0);
        assertThat(bed.kubectl("drain", KUBECTL_NODE, "--timeout=1s")
                        .assertExit(1)
                        .stderr())
                .contains("disruption budget");

        try (NodeDrainer drain = drain(false, false)) {
            var held = (DrainProgress.Waiting) until(
                    drain,
                    progress -> waitsFor(progress, ReasonCode.DISRUPTION_BUDGET)
                            && progress.toString().contains("default/ours holds"));
            assertThat(held.reason().objects())
                    .extracting(ObjectRef::kind)
                    .containsExactly("PodDisruptionBudget", "Pod", "Pod", "Pod");

            bed.kubectl("patch", "pdb", "ours", "-p", "{\"spec\":{\"maxUnavailable\":1}}")
                    .assertSuccess();
            until(drain, DrainProgress.Drained.class::isInstance);
        }
        bed.workloads().awaitReady("ours", 3);
        assertThat(bed.audit().writesBy(bed.operator()))
                .filteredOn(request -> request.status() == 201)
                .hasSize(3);
    }

    @Test
    void aPodUnderTwoPdbsFailsBothDrains() {
        bed.workloads().barePod("ours", SLIPWAY_NODE).barePod("theirs", KUBECTL_NODE);
        Stream.of("one", "two")
                .forEach(name -> bed.client()
                        .resource(new PodDisruptionBudgetBuilder()
                                .withNewMetadata()
                                .withNamespace("default")
                                .withName(name)
                                .endMetadata()
                                .withNewSpec()
                                .withNewSelector()
                                .addNewMatchExpression()
                                .withKey("app")
                                .withOperator("Exists")
                                .endMatchExpression()
                                .endSelector()
                                .withNewMinAvailable(0)
                                .endSpec()
                                .build())
                        .create());

        bed.kubectl("drain", KUBECTL_NODE, "--force").assertExit(1);
        try (NodeDrainer drain = drain(true, false)) {
            var refused =
                    (DrainProgress.PermanentlyRefused) until(drain, DrainProgress.PermanentlyRefused.class::isInstance);
            assertThat(refused.reason().message()).contains("default/ours", "more than one PodDisruptionBudget");
        }
    }

    @Test
    void anEvictionCannotHitANewPodOfTheSameName() {
        bed.workloads().barePod("db-0", SLIPWAY_NODE);
        CountDownLatch listed = new CountDownLatch(1);
        CompletableFuture<Void> replaced = new CompletableFuture<>();
        // The drain's informer stalls just after its list, so its stale cache keeps the old pod.
        Runnable stall = () -> {
            listed.countDown();
            replaced.join();
        };
        try (NodeDrainer drain = new NodeDrainer(
                api, drains, SLIPWAY_NODE, new DrainOptions(true, Duration.ofMinutes(1), true, false), stall)) {
            Waits.eventually("the list").until(() -> listed.getCount() == 0);
            bed.client()
                    .pods()
                    .inNamespace("default")
                    .withName("db-0")
                    .withGracePeriod(0)
                    .delete();
            bed.workloads().barePod("db-0", KUBECTL_NODE);
            drain.pass();
            replaced.complete(null);
            until(drain, DrainProgress.Drained.class::isInstance);
        }

        assertThat(bed.audit().writesBy(bed.operator()))
                .extracting(AuditLog.Request::status)
                .containsOnly(409);
        assertThat(bed.workloads().pods("db-0")).singleElement().matches(pod -> !pod.isMarkedForDeletion());
    }

    private NodeDrainer drain(boolean evictUnmanaged, boolean protectEmptyDir) {
        bed.setCordoned(SLIPWAY_NODE, true);
        return new NodeDrainer(
                api,
                drains,
                SLIPWAY_NODE,
                new DrainOptions(true, Duration.ofMinutes(1), evictUnmanaged, protectEmptyDir).withSurge(false),
                () -> {});
    }

    private static DrainProgress until(NodeDrainer drain, Predicate<DrainProgress> reached) {
        return Waits.eventually("the drain").until(drain::pass, reached);
    }

    private static boolean waitsFor(DrainProgress progress, ReasonCode code) {
        return progress instanceof DrainProgress.Waiting waiting
                && waiting.reason() != null
                && waiting.reason().code() == code;
    }
}
