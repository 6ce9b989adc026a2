package dev.slipway.acceptance.realnode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.simulator.cluster.ClusterSpec;
import dev.slipway.testkit.BackgroundCommand;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.RunningProgram;
import dev.slipway.testkit.Testbed;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Tests the built CLI against a node with a real systemd. The tests share one machine, and each starts from the release
 * that the last one left running, so any of them can run alone.
 */
@Tag("vm")
class VirtualMachineIT {
    private static final String RELEASE = "v1.34.3+rke2r";
    private static final String SERVICE_PID = "systemctl show --property MainPID --value rke2-agent";

    private static final String GUARD = "/var/lib/slipway-revert/saved/";
    private static final String TIMER = "/etc/systemd/system/slipway-revert.timer";
    private static final String FATAL = "this release of the stand-in cannot start";

    private static Testbed bed;
    private static ImageRegistry registry;
    private static VirtualMachine machine;
    private static int lastRelease = 1;
    private static boolean isReverted;

    @BeforeAll
    static void boot() throws Exception {
        bed = Testbed.start(ClusterSpec.plain("vm", RELEASE + 1));
        registry = new ImageRegistry();
        registry.push("rancher/mirrored-pause", "3.6", TestImage.running("idle.sh"));
        machine = new VirtualMachine(
                RELEASE + 1,
                bed.users().unlimited().kubeconfigText(),
                bed.client().getMasterUrl().getPort(),
                registry.port());
        machine.await(
                "a Ready kubelet",
                () -> bed.nodes().stream()
                        .anyMatch(node -> Readiness.isNodeReady(node)
                                && node.getSpec().getTaints().isEmpty()));
    }

    @AfterAll
    static void stop() throws Exception {
        for (AutoCloseable each : new AutoCloseable[] {machine, registry, bed}) {
            if (each != null) {
                each.close();
            }
        }
    }

    /** A reverted node pauses its rollout, which would refuse the next test's. */
    @AfterEach
    void endTheRollout() {
        bed.slipway().run("rollout", "abort", "--kubeconfig", bed.kubeconfig(), "--wait");
    }

    @Test
    void aGoodUpgradeDisarmsAndCanStillBeReverted() throws Exception {
        String old = version();
        String target = publish(AgentBinary.HEALTHY);

        startUpgradeTo(target).awaitExit().assertSuccess();

        assertInServiceOn(target);
        assertGuardEndedAs("upgraded");

        bed.slipway()
                .run(
                        "rollout",
                        "revert",
                        "--node",
                        VirtualMachine.NAME,
                        "--kubeconfig",
                        bed.kubeconfig(),
                        "--settle",
                        "0s",
                        "--yes")
                .assertSuccess();
        isReverted = true;

        assertInServiceOn(old);
        assertNoTimer();
    }

    @Test
    void aBinaryThatCrashesIsReverted() throws Exception {
        String old = version();

        CommandResult result = startUpgradeTo(publish(AgentBinary.CRASHING), "--revert-after", "15s")
                .awaitExit();

        assertRevertedTo(old, result, FATAL);
    }

    @Test
    void aBinaryThatHangsIsReverted() throws Exception {
        String old = version();
        String target = publish(AgentBinary.HANGING);
        machine.shell("systemctl kill --kill-whom main --signal USR1 rke2-agent");

        CommandResult result = startUpgradeTo(target, "--revert-after", "15s").awaitExit();

        assertRevertedTo(old, result, "Starting rke2 agent " + target);
        assertThat(result.stderr())
                .as("what the old version and systemd have logged is not the cause")
                .doesNotContain("level=fatal", "left-over process");
    }

    @Test
    void aPowerCutDoesNotStopTheRevert() throws Exception {
        String old = version();
        String target = publish(AgentBinary.CRASHING);
        BackgroundCommand upgrade = startUpgradeTo(target, "--revert-after", "40s");

        // Only the new binary is flushed, so the guard's files survive only if the guard has flushed them.
        machine.shell("sync /usr/local/bin/rke2 && test ! -e " + GUARD + "reverting");
        machine.cutPower();
        machine.powerOn();

        assertRevertedTo(old, upgrade.awaitExit(), FATAL);
        assertThat(machine.shell("journalctl --boot --unit rke2-agent --output cat"))
                .containsSubsequence("Starting rke2 agent " + target, FATAL, "Starting rke2 agent " + old);
    }

    @Test
    void aHealthyNodeIsLeftAloneWhenSlipwayIsKilled() throws Exception {
        String target = publish(AgentBinary.HEALTHY);
        // The deadline passes before the minute for which the guard watches a healthy node.
        Object[] upgrade = upgrade(target, "--revert-after", "45s");
        RunningProgram slipway = bed.slipway().spawn(retryIfReverted(upgrade));
        awaitStartOf(target, slipway);
        slipway.kill();
        String process = machine.shell("test -e " + TIMER + " && " + SERVICE_PID);

        machine.await("the end of the guard", () -> machine.soonSucceeds("test ! -e " + TIMER));

        assertGuardEndedAs("upgraded");
        assertThat(bed.node(VirtualMachine.NAME).getMetadata().getAnnotations().get("slipway.dev/token"))
                .as("no Slipway has closed the mark")
                .doesNotContain("closed");
        bed.slipway().run(upgrade).assertSuccess();
        assertInServiceOn(target);
        assertThat(machine.shell(SERVICE_PID)).isEqualTo(process);
    }

    @Test
    void restartServiceRestartsTheUnitOnce() {
        String version = version();
        String before = machine.shell("cat /var/log/starts");

        bed.slipway()
                .run("restart-service", "--kubeconfig", bed.kubeconfig(), "--settle", "0s", "--yes")
                .assertSuccess();

        assertThat(machine.shell("cat /var/log/starts")).isEqualTo(before + "\n" + version);
        assertInServiceOn(version);
    }

    /** Pushes the images of a release that is newer than every earlier one, and returns its version. */
    private static String publish(AgentBinary binary) throws Exception {
        String version = RELEASE + ++lastRelease;
        String tag = version.replace('+', '-');
        registry.push("rancher/rke2-upgrade", tag, TestImage.installing(binary.compile(version)));
        registry.push("rancher/rke2-runtime", tag, TestImage.running("idle.sh"));
        return version;
    }

    private static Object[] upgrade(String target, String... more) {
        return Stream.concat(
                        Stream.of(
                                "upgrade", "--kubeconfig", bed.kubeconfig(), "--to", target, "--settle", "1s", "--yes"),
                        Stream.of(more))
                .toArray();
    }

    /** A reverted node is upgraded again only on a retry, so this returns the command that does the work. */
    private static Object[] retryIfReverted(Object[] upgrade) {
        if (!isReverted) {
            return upgrade;
        }
        assertThat(bed.slipway().run(upgrade).assertExit(1).stdout()).contains("node-reverted");
        isReverted = false;
        return new Object[] {"rollout", "retry", "--kubeconfig", bed.kubeconfig()};
    }

    /** Returns once systemd has started the new binary. */
    private static BackgroundCommand startUpgradeTo(String target, String... more) {
        BackgroundCommand upgrade = bed.slipway().start(retryIfReverted(upgrade(target, more)));
        awaitStartOf(target, upgrade);
        return upgrade;
    }

    private static void awaitStartOf(String version, BackgroundCommand upgrade) {
        upgrade.awaitWhileAlive(
                "the start of " + version, () -> machine.soonSucceeds("grep -qxF " + version + " /var/log/starts"));
    }

    private static void assertRevertedTo(String old, CommandResult result, String journal) {
        isReverted = true;
        assertThat(result.assertExit(1).stderr()).contains("reverted itself to " + old, journal);
        assertInServiceOn(old);
        assertGuardEndedAs("reverted");
    }

    private static void assertGuardEndedAs(String outcome) {
        assertThat(machine.shell("ls " + GUARD).lines())
                .filteredOn(Set.of("upgraded", "unchanged", "reverted")::contains)
                .containsExactly(outcome);
        assertNoTimer();
    }

    private static void assertNoTimer() {
        assertThat(machine.shell("systemctl list-timers --no-legend; ls -R /etc/systemd/system"))
                .doesNotContain("slipway");
    }

    private static String version() {
        return bed.node(VirtualMachine.NAME).getStatus().getNodeInfo().getKubeletVersion();
    }

    private static void assertInServiceOn(String version) {
        assertThat(version()).isEqualTo(version);
        assertThat(Readiness.isNodeReady(bed.node(VirtualMachine.NAME))).isTrue();
        assertThat(bed.isCordoned(VirtualMachine.NAME)).isFalse();
        assertThat(machine.shell("/proc/$(" + SERVICE_PID + ")/exe --version; rke2 --version")
                        .lines())
                .as("the running and the installed binary")
                .hasSize(2)
                .allMatch(line -> line.contains(version + " "));
    }
}
