package dev.slipway.acceptance.drain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.acceptance.preflight.TestManifests;
import dev.slipway.acceptance.upgrade.Upgrades;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.testkit.Deployment;
import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;
import io.fabric8.kubernetes.api.model.Event;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Reads Slipway's Kubernetes Events as an application's team would, with the real kubectl. */
class KubernetesEventsIT {
    @Test
    void describeShowsWhoMovedAPodAndANodeIsDrainedWithoutThePermissionToo() {
        try (var slipway = Deployment.borrow();
                var bed = Testbed.start(Upgrades.rke2(1, 1).withNodePasswords())) {
            bed.workloads().deploymentOn("server-1", "web", 1);
            bed.apply(TestManifests.virtLauncher("vm", "server-1"));
            String pod = bed.workloads().pods("web").getFirst().getMetadata().getName();
            slipway.add("edge", bed.operator().kubeconfigText());

            RolloutDetail done = Json.MAPPER.readValue(
                    Upgrades.upgrade(slipway, "edge", "-o", "json")
                            .awaitExit()
                            .assertSuccess()
                            .stdout(),
                    RolloutDetail.class);

            String rollout = done.rollout().id();
            String cause = " (rollout " + rollout + ", the upgrade of edge to " + Upgrades.NEW + ", requested by ";
            Waits.eventually("the Events")
                    .untilAsserted(() -> assertThat(
                                    bed.kubectl("describe", "node", "worker-1").stdout())
                            .contains(
                                    "Cordoned the node" + cause,
                                    "The node is upgrading" + cause,
                                    "Uncordoned the node" + cause));
            assertThat(bed.kubectl("describe", "deployment", "web").stdout())
                    .containsPattern("Normal +PodEvicted +\\S+ +slipway +Evicted")
                    .contains("Evicted pod " + pod + " to drain node server-1" + cause);
            List<Event> before = ours(bed);
            assertThat(before)
                    .filteredOn(event -> event.getInvolvedObject().getName().equals("vm"))
                    .extracting(event -> event.getType() + " " + event.getReason())
                    .containsExactly("Warning VirtualMachineStopped");
            assertThat(before)
                    .filteredOn(event -> event.getInvolvedObject().getKind().equals("Node"))
                    .hasSize(6);

            slipway.add("edge", bed.users().denied("create", "events").kubeconfigText());
            slipway.slipway()
                    .run("node", "hold", "server-1", "--cluster", "edge", "--reason", "a test", "--settle", "0s")
                    .assertSuccess();
            assertThat(bed.workloads().pods("web"))
                    .noneMatch(each -> "server-1".equals(each.getSpec().getNodeName()));
            slipway.slipway()
                    .run("node", "release", "server-1", "--cluster", "edge")
                    .assertSuccess();
            assertThat(ours(bed)).isEqualTo(before);
        }
    }

    private static List<Event> ours(Testbed bed) {
        return bed.client()
                .v1()
                .events()
                .inNamespace("default")
                .withField("source", "slipway")
                .list()
                .getItems();
    }
}
