package dev.slipway.acceptance.campaigns;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.client.CampaignClient;
import dev.slipway.client.GatewayClient;
import dev.slipway.client.RuleClient;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.AddClusterRequest;
import dev.slipway.contracts.api.VersionRequest;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.policy.PolicyCluster;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.simulator.SimulatedCluster;
import dev.slipway.simulator.SimulatedFleet;
import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.simulator.kubelet.Kubelet;
import dev.slipway.testkit.ChannelServer;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.Deployment;
import dev.slipway.testkit.Scratch;
import dev.slipway.testkit.Testbed;
import dev.slipway.testkit.Waits;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs a fleet through the CLI, with each service in its own process: freezes, denials, limits, readiness, drift and policies. */
class FleetRulesIT {
    private static final String OLD = "v1.32.1+k3s1";
    private static final String NEW = "v1.32.9+k3s1";
    private static final String NEWER = "v1.32.10+k3s1";
    private static final String POLICIES = """
            apiVersion: slipway.dev/v1
            kind: UpgradePolicy
            metadata: {name: prod}
            spec:
              minAge: 0s
              after: {policy: staging, soak: 2s}
              campaign:
                clusters: env=prod
                rollout: {action: {type: upgrade, channel: rings}, settle: 0s}
            ---
            apiVersion: slipway.dev/v1
            kind: UpgradePolicy
            metadata: {name: staging}
            spec:
              minAge: 0s
              campaign:
                clusters: env=staging
                rollout: {action: {type: upgrade, channel: rings}, settle: 0s}
            """;

    private final Deployment deployment = Deployment.borrow();
    private final SimulatedFleet fleet = SimulatedFleet.start();
    private final RuleClient rules = new RuleClient(deployment.api().withReason("the test has ended"));

    /** The next test borrows the same installation. */
    @AfterEach
    void tearDown() {
        try (fleet;
                deployment) {
            rules.set(FleetSettings.NONE, false);
            rules.rules().freezes().forEach(freeze -> rules.lift(freeze.id(), null));
            rules.rules().deniedVersions().forEach(denied -> rules.allow(new VersionRequest(denied.version(), null)));
            rules.policies()
                    .forEach(detail -> rules.removePolicy(detail.policy().name()));
            deployment.assertNotLogged(" ERROR ");
        }
    }

    @Test
    @Tag("smoke")
    void aFreezeTurnsBackAnUndrainedNodeBindsANewClusterAndLetsOneRolloutThrough() {
        try (Testbed bed = Testbed.start(ClusterSpec.k3s("real", OLD).servers(1).workers(1))) {
            deployment
                    .api()
                    .add(new AddClusterRequest("real", bed.operator().kubeconfigText(), Map.of("env", "prod"), null));
            String id = upgrade("real", NEW, "--pre-drain-hook", "backup");
            Waits.eventually("the hook")
                    .until(() -> deployment.status("real").tokens().stream()
                            .anyMatch(token -> token.step() == TokenStep.PRE_HOOKS));

            slipway("freeze", "add", "--clusters", "evn=prod", "--reason", "typo")
                    .assertExit(2);
            slipway(
                            "freeze",
                            "add",
                            "--name",
                            "incident",
                            "--clusters",
                            "env=prod",
                            "--until",
                            "2h",
                            "--reason",
                            "payments are down")
                    .assertSuccess();
            awaitWait(id, ReasonCode.FROZEN);
            Waits.eventually("the node's return")
                    .until(() -> deployment.status("real").tokens().isEmpty());
            bed.assertInServiceOn(OLD);
            slipway("rollout", "abort", id).assertSuccess();
        }
        deployment.kill(Deployment.Part.PLANNER);
        deployment.start(Deployment.Part.PLANNER);
        Kubelet urgent = add("urgent", "env=prod");
        Kubelet other = add("other", "env=prod");
        String fix = upgrade("urgent", NEW);
        String routine = upgrade("other", NEW);
        awaitWait(routine, ReasonCode.FROZEN);
        assertThat(slipway("status", "--cluster", "other").assertSuccess().stdout())
                .contains("payments are down");

        slipway("freeze", "exempt", "incident", "--rollout", fix, "--reason", "CVE")
                .assertSuccess();
        awaitState(fix, Rollout.State.SUCCEEDED);
        assertThat(List.of(urgent.version(), other.version())).containsExactly(NEW, OLD);

        slipway("freeze", "lift", "incident", "--reason", "resolved").assertSuccess();
        awaitState(routine, Rollout.State.SUCCEEDED);
        assertThat(slipway("history", "--type", "freeze").assertSuccess().stdout())
                .contains("through the freeze incident: CVE", "lifted the freeze incident: resolved");
    }

    @Test
    void aLimitHoldsAcrossACampaignAndSingleRolloutsAndADenialPausesThem() {
        Kubelet first = add("a", "site=oslo").holdUpgrades();
        Kubelet second = add("b", "site=oslo");
        Kubelet third = add("c", "site=oslo,wave=yes");
        Kubelet elsewhere = add("d", "site=bergen,wave=yes");
        slipway("fleet", "set", "--per-label", "site=1").assertSuccess();
        String held = upgrade("a", NEW);
        Waits.eventually("the first Job").until(() -> first.upgradePods() == 1);
        String waiting = upgrade("b", NEWER);
        slipway(
                        "campaign",
                        "start",
                        "--clusters",
                        "wave=yes",
                        "--to",
                        NEW,
                        "--settle",
                        "0s",
                        "--skip-canary",
                        "--yes",
                        "--no-wait")
                .assertSuccess();

        awaitWait(waiting, ReasonCode.CLUSTER_LIMIT);
        Waits.eventually("the other site").until(() -> elsewhere.version().equals(NEW));
        assertThat(List.of(second.upgradePods(), third.upgradePods())).containsOnly(0);
        assertThat(slipway("fleet", "show").assertSuccess().stdout()).contains("oslo");

        slipway("version", "deny", NEWER, "--reason", "breaks DNS").assertSuccess();
        awaitState(waiting, Rollout.State.PAUSED);
        assertThat(slipway(
                                "upgrade",
                                "--cluster",
                                "d",
                                "--to",
                                NEWER,
                                "--waive",
                                "version-denied",
                                "--reason",
                                "x",
                                "--yes")
                        .assertExit(3)
                        .stderr())
                .contains("breaks DNS");
        first.releaseUpgrades();
        awaitState(held, Rollout.State.SUCCEEDED);
        slipway("campaign", "watch").assertSuccess();
        assertThat(second.version()).isEqualTo(OLD);

        slipway("version", "allow", NEWER).assertSuccess();
        assertThat(slipway("rollout", "amend", waiting, "--node-timeout", "1h", "--reason", "a thin link")
                        .assertSuccess()
                        .stdout())
                .isNotBlank();
        slipway("rollout", "resume", waiting, "--wait").assertSuccess();
        assertThat(slipway("rollout", "show", waiting).stdout()).contains("nodeTimeout");
        slipway("audit").assertSuccess();
    }

    @Test
    void imagesAreStagedAndUrgentWorkGoesAheadWhileARolloutWaitsForItsWindow() {
        Kubelet node = add("a", "env=prod");
        slipway("cluster", "set", "a", "--time-zone", "Asia/Tokyo").assertSuccess();
        int later = LocalDate.now(ZoneId.of("Asia/Tokyo")).plusDays(2).getDayOfMonth();
        String monthly = upgrade("a", NEWER, "--stage-images", "--window", "day " + later + " 02:00-04:00 local");
        awaitWait(monthly, ReasonCode.WINDOW_CLOSED);
        Waits.eventually("the staged image")
                .until(() -> slipway("history", "--rollout", monthly).stdout().contains("has staged"));
        assertThat(node.version()).isEqualTo(OLD);

        slipway("upgrade", "--cluster", "a", "--to", NEW, "--urgent", "--settle", "0s", "--yes")
                .assertSuccess();
        assertThat(node.version()).isEqualTo(NEW);
        awaitWait(monthly, ReasonCode.WINDOW_CLOSED);
        assertThat(deployment
                        .api()
                        .rollout(monthly)
                        .rollout()
                        .waiting()
                        .reason()
                        .message())
                .endsWith("02:00 Asia/Tokyo");
        slipway("rollout", "abort", monthly, "--wait").assertSuccess();
    }

    @Test
    void readinessFindsTheBudgetOnWhichACampaignsCanaryWouldFail() {
        add("fine", "env=prod");
        SimulatedCluster blocked =
                fleet.add(ClusterSpec.k3s("blocked", OLD).servers(1).workers(2)).deploy("db", 2, 0);
        deployment.api().add(new AddClusterRequest("blocked", blocked.kubeconfig(), Map.of("env", "prod"), null));
        slipway("cluster", "set", "blocked", "--label", "tier=db").assertSuccess();

        assertThat(slipway("readiness", "--to", NEW, "--no-surge").assertExit(3).stdout())
                .contains("budget-never-allows", "blocked", "1 ready");
        assertThat(slipway("readiness", "--to", NEW, "--no-surge", "-o", "csv")
                        .assertExit(3)
                        .stdout())
                .contains("\"budget-never-allows\"");
        slipway("campaign", "start", "--to", NEW, "--no-surge", "--dry-run").assertExit(3);
        slipway("readiness", "--to", NEW, "--clusters", "!tier").assertSuccess();

        slipway("cluster", "set", "blocked", "--waive", "budget-never-allows", "--reason", "the operator moves it")
                .assertSuccess();
        slipway("readiness", "--to", NEW, "--no-surge").assertSuccess();
        Path exported = Scratch.write(
                Scratch.folder("export").resolve("fleet.yaml"),
                slipway("cluster", "export").assertSuccess().stdout());
        List<Cluster> before = deployment.api().clusters(Selector.EVERYTHING);
        slipway("apply", "-f", exported, "--yes").assertSuccess();
        assertThat(deployment.api().clusters(Selector.EVERYTHING))
                .map(Cluster::policy)
                .isEqualTo(before.stream().map(Cluster::policy).toList());
    }

    @Test
    void policiesUpgradeRingAfterRingAndAnAbortPinsACluster() {
        Kubelet staging = add("stage", "env=staging").holdUpgrades();
        Kubelet prod = add("prod", "env=prod");
        ChannelServer.CHANNELS.put("/k3s/rings", NEW);
        slipway("apply", "-f", Scratch.write(Scratch.folder("input").resolve("policies.yaml"), POLICIES), "--yes")
                .assertSuccess();
        Waits.eventually("staging's Job").until(() -> staging.upgradePods() == 1);
        assertThat(slipway("policy", "show", "prod").assertSuccess().stdout())
                .contains("staging must first run " + NEW);
        assertThat(slipway(
                                "policy",
                                "set",
                                "staging",
                                "--clusters",
                                "env=staging",
                                "--to",
                                "rings",
                                "--after",
                                "prod",
                                "--after-soak",
                                "1h")
                        .assertExit(2)
                        .stderr())
                .contains("wait for each other");

        deployment.kill(Deployment.Part.PLANNER);
        deployment.start(Deployment.Part.PLANNER);
        prod.failImagePulls("no such image");
        staging.releaseUpgrades();
        Waits.eventually("the halt")
                .until(() -> new CampaignClient(deployment.api())
                        .unfinished().stream().anyMatch(campaign -> campaign.state() == Campaign.State.HALTED));
        slipway("campaign", "abort", "policy-prod").assertSuccess();
        Waits.eventually("the pin")
                .until(() -> rules.policy("prod").policy().run() == null
                        && rules.policy("prod").clusters().getFirst().state() == PolicyCluster.State.PINNED);
        assertThat(slipway("report", "versions", "--check").assertExit(1).stdout())
                .contains("pinned");

        prod.allowImagePulls();
        slipway("policy", "unpin", "--cluster", "prod").assertSuccess();
        Kubelet newcomer = add("newcomer", "env=prod");
        Waits.eventually("production")
                .until(() -> rules.policy("prod").summary().equals("2 current")
                        && rules.policy("prod").policy().run() == null);
        assertThat(List.of(staging.version(), prod.version(), newcomer.version()))
                .containsOnly(NEW);
        assertThat(slipway("report", "node-versions", "--cluster", "prod")
                        .assertSuccess()
                        .stdout())
                .contains(OLD, NEW);
    }

    @Test
    void anInstallationCanRequireAReasonAndASecondPerson() {
        Kubelet node = add("a", "env=prod");
        slipway("fleet", "set", "--require-reason", "--require-approval").assertSuccess();
        assertThat(slipway("upgrade", "--cluster", "a", "--to", NEW, "--yes", "--no-wait")
                        .assertExit(2)
                        .stderr())
                .contains("requires a reason");

        String id = upgrade("a", NEW, "--reason", "CHG-7");
        awaitWait(id, ReasonCode.APPROVAL_NEEDED);
        assertThat(slipway("rollout", "approve", id, "--reason", "mine")
                        .assertExit(4)
                        .stderr())
                .contains("someone else");
        assertThat(node.upgradePods()).isZero();

        String token = slipway("api-token", "create", "second-person", "--role", "operator")
                .assertSuccess()
                .stdout()
                .strip();
        new GatewayClient(deployment.url(), token, null, null)
                .control(id, new RolloutControl.Approve(null), "looks right");
        awaitState(id, Rollout.State.SUCCEEDED);
        slipway("api-token", "revoke", "second-person").assertSuccess();
    }

    private Kubelet add(String name, String labels) {
        SimulatedCluster cluster = fleet.add(ClusterSpec.k3s(name, OLD).servers(1));
        deployment
                .api()
                .add(new AddClusterRequest(
                        name,
                        cluster.kubeconfig(),
                        Stream.of(labels.split(","))
                                .map(label -> label.split("="))
                                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])),
                        null));
        return cluster.kubelets().node("server-1");
    }

    /** Starts an upgrade, and returns its id. */
    private String upgrade(String cluster, String version, String... flags) {
        slipway(Stream.concat(
                                Stream.of(
                                        "upgrade",
                                        "--cluster",
                                        cluster,
                                        "--to",
                                        version,
                                        "--settle",
                                        "0s",
                                        "--yes",
                                        "--no-wait"),
                                Stream.of(flags))
                        .toArray())
                .assertSuccess();
        return deployment.api().rollouts(cluster).getFirst().id();
    }

    private void awaitWait(String id, ReasonCode code) {
        Waits.eventually(id + " to wait with " + code)
                .until(() -> Optional.ofNullable(
                                deployment.api().rollout(id).rollout().waiting())
                        .filter(wait -> wait.reason().code() == code)
                        .isPresent());
    }

    private void awaitState(String id, Rollout.State state) {
        Waits.eventually(id + " to be " + state)
                .until(() -> deployment.api().rollout(id).rollout().state() == state);
    }

    private CommandResult slipway(Object... arguments) {
        return deployment.slipway().run(arguments);
    }
}
