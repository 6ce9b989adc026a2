package dev.slipway.acceptance.gitops;

import static dev.slipway.acceptance.gitops.ManagementCluster.messageOf;
import static dev.slipway.acceptance.upgrade.Upgrades.NEW;
import static dev.slipway.acceptance.upgrade.Upgrades.OLD;
import static dev.slipway.acceptance.upgrade.Upgrades.rke2;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.client.CampaignClient;
import dev.slipway.client.RuleClient;
import dev.slipway.contracts.Json;
import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.testkit.AuditLog;
import dev.slipway.testkit.ChannelServer;
import dev.slipway.testkit.Deployment;
import dev.slipway.testkit.KubernetesUser;
import dev.slipway.testkit.KubernetesUsers;
import dev.slipway.testkit.RunningProgram;
import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Runs {@code slipway controller} against separate services, with the resources on the real API server. */
class CustomResourcesIT {
    private static final String EDGE = "slipway.dev/cluster: edge";
    private static final String ROLLOUT = "Rollout";

    private Testbed bed;
    private Deployment deployment;
    private ManagementCluster cluster;
    private KubernetesUser account;

    @BeforeEach
    void start() {
        bed = Testbed.start(rke2(1, 2));
        deployment = Deployment.borrow();
        deployment
                .api()
                .add(new AddClusterRequest("edge", bed.operator().kubeconfigText(), Map.of("team", "retail"), null));
        cluster = new ManagementCluster(bed).createNamespaces("retail", "bank", "platform", "other");
        cluster.installDefinitions();
        account = bed.users()
                .allowed(
                        KubernetesUsers.rule(List.of("get"), List.of("namespaces")),
                        KubernetesUsers.rule(
                                List.of("get", "list", "watch", "patch"),
                                List.of(
                                        "rollouts",
                                        "campaigns",
                                        "upgradepolicies",
                                        "rollouts/status",
                                        "campaigns/status",
                                        "upgradepolicies/status")));
    }

    @AfterEach
    void stop() {
        bed.slipway().close();
        // A finalizer that a failed test has left would keep the next testbed from removing the definitions.
        bed.kubectl(
                        "get",
                        "slipway",
                        "-A",
                        "-o",
                        "jsonpath={range .items[?(@.metadata.finalizers)]}{.kind}/{.metadata.name} {.metadata.namespace}{'\\n'}{end}")
                .stdout()
                .lines()
                .forEach(line -> bed.kubectl(
                        "patch",
                        line.split(" ")[0],
                        "-n",
                        line.split(" ")[1],
                        "--type=merge",
                        "-p",
                        "{\"metadata\":{\"finalizers\":null}}"));
        deployment.close();
        bed.close();
    }

    @Test
    void aRolloutIsFinishedNodeByNodeOnDeletionRunsAgainAndRefusesARevert() {
        cluster.apply(ROLLOUT, "retail/kubernetes", EDGE, upgradeTo(NEW, "3s"));
        assertThat(cluster.get(ROLLOUT, "retail/kubernetes")
                        .at("/status/observedGeneration")
                        .asInt())
                .isEqualTo(-1);
        assertThat(ArgoCdHealth.of(bed, cluster.get(ROLLOUT, "retail/kubernetes")))
                .startsWith("Progressing");
        RunningProgram controller = startController();

        Waits.eventually("a node in progress")
                .until(() -> bed.nodes().stream()
                        .anyMatch(node -> bed.isCordoned(node.getMetadata().getName())));
        assertThat(cluster.get(ROLLOUT, "retail/kubernetes")
                        .at("/metadata/finalizers/0")
                        .asString())
                .isEqualTo("slipway.dev/finish-nodes");
        bed.kubectl("delete", "rollout", "kubernetes", "-n", "retail").assertSuccess();
        Rollout ended = deployment.api().rollouts("edge").getFirst();
        assertThat(ended.state()).isEqualTo(Rollout.State.ABORTED);
        assertThat(ended.requester().name()).startsWith("api-token:namespace.retail.");
        assertOnlyOneNodeUpgradedAndNoneCordoned();

        cluster.apply(ROLLOUT, "retail/kubernetes", EDGE, upgradeTo(NEW, "1s"));
        String id = cluster.await(ROLLOUT, "retail/kubernetes", "Progressing", "Running")
                .at("/status/id")
                .asString();
        deployment.api().control(id, new RolloutControl.Pause(), "lunch");
        JsonNode paused = cluster.await(ROLLOUT, "retail/kubernetes", "Suspended", "Paused");
        assertThat(ArgoCdHealth.of(bed, paused)).startsWith("Suspended").endsWith("lunch");
        deployment.api().control(id, new RolloutControl.Resume(), null);
        bed.kubectl("wait", "--for=condition=Ready", "rollout/kubernetes", "-n", "retail", "--timeout=50s")
                .assertSuccess();
        bed.assertInServiceOn(NEW);
        assertThat(bed.kubectl("get", "rollouts", "-n", "retail").stdout())
                .containsPattern("kubernetes +Ready +2/2 +Succeeded +" + id);
        assertThat(ArgoCdHealth.of(bed, cluster.get(ROLLOUT, "retail/kubernetes")))
                .isEqualTo("Healthy: 2 of 2 nodes done in edge");
        Waits.eventually("the finalizer to go")
                .until(() -> cluster.get(ROLLOUT, "retail/kubernetes")
                        .at("/metadata/finalizers")
                        .isEmpty());

        // A new controller asks again. By the time that it has answered a later resource, it must not have written to
        // this one.
        controller.kill();
        AuditLog quiet = bed.audit().fromNow();
        startController();
        cluster.apply(ROLLOUT, "retail/later", EDGE, upgradeTo(NEW, "0s"));
        cluster.await(ROLLOUT, "retail/later", "Ready", "UpToDate");
        assertThat(Waits.eventually("the audit").until(() -> quiet.writesBy(account), writes -> !writes.isEmpty()))
                .extracting(AuditLog.Request::name)
                .containsExactly("later");

        cluster.apply(ROLLOUT, "retail/kubernetes", EDGE, upgradeTo(OLD, "0s"));
        assertThat(ArgoCdHealth.of(bed, cluster.await(ROLLOUT, "retail/kubernetes", "Stalled", "Downgrade")))
                .startsWith("Degraded: " + OLD + " would be a downgrade");
        bed.assertInServiceOn(NEW);
    }

    @Test
    void aCampaignIsFinishedNodeByNodeOnDeletionAndAPolicyTakesTheRest() {
        startController();
        cluster.apply("Campaign", "retail/fleet", "", "{rollout: " + upgradeTo(NEW, "3s") + "}");
        Waits.eventually("a node in progress")
                .until(() -> bed.nodes().stream()
                        .anyMatch(node -> bed.isCordoned(node.getMetadata().getName())));
        bed.kubectl("delete", "campaign", "fleet", "-n", "retail").assertSuccess();
        assertThat(new CampaignClient(deployment.api())
                        .detail("retail.fleet")
                        .campaign()
                        .state())
                .isEqualTo(Campaign.State.ABORTED);
        assertOnlyOneNodeUpgradedAndNoneCordoned();

        cluster.apply("Campaign", "retail/fleet", "", "{rollout: " + upgradeTo(NEW, "3s") + "}");
        assertThat(cluster.await("Campaign", "retail/fleet", "Ready", "Succeeded")
                        .at("/status/progress")
                        .asString())
                .isEqualTo("1/1");
        cluster.apply("Campaign", "retail/fleet", "", "{rollout: " + upgradeTo(OLD, "0s") + "}");
        assertThat(messageOf(cluster.await("Campaign", "retail/fleet", "Stalled", "Downgrade")))
                .contains("edge runs " + NEW);

        String newest = "v1.33.8+rke2r1";
        ChannelServer.CHANNELS.put("/rke2/stable", newest);
        String policy = "{minAge: 0s, campaign: {rollout: {settle: 0s, action: {type: upgrade, channel: stable}}}}";
        cluster.apply("UpgradePolicy", "retail/patches", "", policy);
        cluster.await("UpgradePolicy", "retail/patches", "Stalled", "Forbidden");
        cluster.apply("UpgradePolicy", "platform/patches", "", policy);
        cluster.await("UpgradePolicy", "platform/patches", "Ready", "Current");
        bed.assertInServiceOn(newest);
        bed.kubectl("delete", "upgradepolicy", "patches", "-n", "platform").assertSuccess();
        assertThat(new RuleClient(deployment.api()).policies()).isEmpty();
    }

    @Test
    void badResourcesAreRefusedInTheirStatusAndDelayNoOther() {
        startController();
        cluster.apply(ROLLOUT, "other/a", EDGE, upgradeTo(NEW, "0s"));
        cluster.apply(ROLLOUT, "bank/a", EDGE, upgradeTo(NEW, "0s"));
        cluster.apply("Campaign", "bank/a", "", "{rollout: " + upgradeTo(NEW, "0s") + "}");
        cluster.apply(ROLLOUT, "retail/typo", EDGE, "{action: {type: restart-service}, selectr: canary}");
        cluster.apply(ROLLOUT, "retail/nowhere", "", upgradeTo(NEW, "0s"));
        cluster.apply(
                ROLLOUT, "retail/forced", EDGE, "{action: {type: restart-service}, drain: {disableEviction: true}}");
        cluster.await(ROLLOUT, "other/a", "Stalled", "NamespaceNotAllowed");
        cluster.await(ROLLOUT, "bank/a", "Stalled", "ClusterNotFound");
        cluster.await("Campaign", "bank/a", "Stalled", "NothingSelected");
        assertThat(messageOf(cluster.await(ROLLOUT, "retail/typo", "Stalled", "InvalidSpec")))
                .isEqualTo("spec.selectr: is not a field here; did you mean selector?");
        assertThat(messageOf(cluster.await(ROLLOUT, "retail/nowhere", "Stalled", "InvalidSpec")))
                .contains("slipway.dev/cluster");
        assertThat(messageOf(cluster.await(ROLLOUT, "retail/forced", "Stalled", "Forbidden")))
                .contains("PodDisruptionBudgets");
        assertThat(deployment.api().unfinishedRollouts("edge")).isEmpty();
        checkThatTheStatusIsPromptDuringAFlood();
    }

    private void checkThatTheStatusIsPromptDuringAFlood() {

        cluster.apply(ROLLOUT, "retail/waiting", EDGE, "{action: {type: restart-service}, hooks: {approval: true}}");
        String id = Waits.eventually("the rollout to wait")
                .until(
                        () -> cluster.get(ROLLOUT, "retail/waiting"),
                        object -> object.at("/status/id").isString()
                                && !object.at("/status/conditions/0/reason")
                                        .asString()
                                        .equals("Queued"))
                .at("/status/id")
                .asString();
        assertThat(slowestOfPauses(id, "while idle")).isLessThan(Duration.ofSeconds(1));

        long began = System.nanoTime();
        try (var creators = Executors.newFixedThreadPool(8)) {
            IntStream.range(0, 5000)
                    .forEach(number -> creators.execute(() -> bed.client()
                            .raw(
                                    "/apis/slipway.dev/v1/namespaces/bank/rollouts",
                                    "POST",
                                    Map.of(
                                            "apiVersion",
                                            "slipway.dev/v1",
                                            "kind",
                                            ROLLOUT,
                                            "metadata",
                                            Map.of(
                                                    "name",
                                                    "flood-" + number,
                                                    "annotations",
                                                    Map.of("slipway.dev/cluster", "edge")),
                                            "spec",
                                            Map.of("action", Map.of("type", "restart-service"), "settle", "soon")))));
            Waits.eventually("the flood to be under way")
                    .until(() -> !cluster.get(ROLLOUT, "bank/flood-1000").isMissingNode());
            // The flood saturates a small machine, so this bound only shows that the status does not queue behind it.
            assertThat(slowestOfPauses(id, "during the flood")).isLessThan(Duration.ofSeconds(5));
        }
        cluster.await(ROLLOUT, "bank/flood-4999", "Stalled", "InvalidSpec");
        Waits.eventually("every refusal")
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> Json.MAPPER
                                .readTree(bed.client().raw("/apis/slipway.dev/v1/namespaces/bank/rollouts"))
                                .get("items")
                                .valueStream()
                                .filter(object -> object.at("/status/conditions/0/reason")
                                        .asString("")
                                        .equals("InvalidSpec"))
                                .count()
                        == 5000);
        System.out.println(
                "5,000 resources were created and refused in " + Duration.ofNanos(System.nanoTime() - began));
        assertThat(bed.audit().writesBy(account))
                .filteredOn(write -> write.name().startsWith("flood-"))
                .as("one write for each")
                .hasSizeLessThanOrEqualTo(5000);
        bed.kubectl("delete", "rollout", "waiting", "-n", "retail", "--wait=false")
                .assertSuccess();
        deployment.api().control(id, new RolloutControl.Abort(), null);
        Waits.eventually("the deletion")
                .until(() -> cluster.get(ROLLOUT, "retail/waiting").isMissingNode());
    }

    /** Pauses and resumes the rollout, and returns the longest time from the gateway's answer to the new status. */
    private Duration slowestOfPauses(String id, String when) {
        List<Duration> delays = new ArrayList<>();
        for (int round = 0; round < 10; round++) {
            boolean pause = round % 2 == 0;
            deployment.api().control(id, pause ? new RolloutControl.Pause() : new RolloutControl.Resume(), null);
            long answered = System.nanoTime();
            Waits.eventually("the status to follow")
                    .pollInterval(Duration.ofMillis(20))
                    .until(() -> cluster.get(ROLLOUT, "retail/waiting")
                                    .at("/status/conditions/0/reason")
                                    .asString()
                                    .equals("Paused")
                            == pause);
            delays.add(Duration.ofNanos(System.nanoTime() - answered).truncatedTo(ChronoUnit.MILLIS));
        }
        System.out.println("The status followed " + when + " after " + delays);
        return Collections.max(delays);
    }

    private RunningProgram startController() {
        Path folder = ManagementCluster.mount(account, bed.slipway());
        return bed.slipway()
                .set("SLIPWAY_API_TOKEN", deployment.token())
                .spawn(
                        "controller",
                        "--url",
                        deployment.url(),
                        "--service-account-dir",
                        folder,
                        "--resource-namespace",
                        "retail=team=retail",
                        "--resource-namespace",
                        "bank=team=bank",
                        "--admin-namespace",
                        "platform")
                .awaitOutput("Watching the objects");
    }

    private void assertOnlyOneNodeUpgradedAndNoneCordoned() {
        assertThat(bed.nodes())
                .noneMatch(node -> bed.isCordoned(node.getMetadata().getName()))
                .extracting(node -> node.getStatus().getNodeInfo().getKubeletVersion())
                .containsExactlyInAnyOrder(NEW, OLD, OLD);
    }

    private static String upgradeTo(String version, String settle) {
        return "{action: {type: upgrade, version: " + version + "}, settle: " + settle + "}";
    }
}
