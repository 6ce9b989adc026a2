package dev.slipway.acceptance.scripts;

import static dev.slipway.acceptance.scripts.GuardedHost.BINARY;
import static dev.slipway.acceptance.scripts.GuardedHost.OLD;
import static dev.slipway.acceptance.scripts.GuardedHost.SAVED;
import static dev.slipway.acceptance.scripts.GuardedHost.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.testkit.RunningProgram;
import dev.slipway.testkit.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests {@code revert.sh} against a scratch host root. systemd, SELinux and the network are stand-ins. */
class RevertScriptIT {

    private static final String TIMER = "etc/systemd/system/slipway-revert.timer";

    private GuardedHost host;

    @BeforeEach
    void createHost() throws IOException {
        host = new GuardedHost();
    }

    @AfterEach
    void removeHost() throws IOException {
        host.close();
    }

    @Test
    void aVersionThatStaysUpDisarmsTheGuardWithoutSlipway() throws IOException {
        armAndUpgrade("works");
        assertThat(host.read(TIMER)).contains("Persistent=true", "WantedBy=timers.target");
        assertThat(host.arm("t1").assertSuccess().stdout())
                .as("the Job's second pod")
                .isEqualTo("armed\n");
        host.tick(59);
        assertThat(host.has(TIMER)).isTrue();
        host.tick(1);
        assertThat(host.has(TIMER) || host.has("run/timer")).isFalse();

        Files.delete(host.files.file("run/active"));
        host.pass(10 * TIMEOUT);
        host.run("check").assertSuccess();
        assertThat(host.hasOldBinary())
                .as("a later crash is no reason to revert")
                .isFalse();
        assertThat(disarm("")).isEqualTo("upgraded\n");
    }

    @Test
    void aVersionThatCrashesIsRevertedWithItsLabelAndItsJournalHasNoSecrets() throws IOException {
        host.files.program("bin/stat", "echo system_u:object_r:container_runtime_exec_t:s0");
        host.files.program("bin/chcon", "echo \"chcon $1 ${2##*/}\" >>\"$SLIPWAY_ROOT/run/calls\"");
        host.files.write("etc/rancher/rke2/config.yaml", "server: https://lb:9345\ntoken: \"correct horse\" # ours\n");
        host.files.write("etc/rancher/node/password", "tr0ub4dor\n");
        host.files.write("run/journal", """
                level=fatal msg="flag provided but not defined: -x"
                bad value correct horse
                node says tr0ub4dor
                dial postgres://k3s:hunter2@db:5432/k3s failed
                joining with K10abcdef::server:hunter3
                running --etcd-s3-secret-key hunter4 --agent-token=hunter5 {"password": "hunter6"}
                Authorization: Bearer hunter7
                """);
        armAndUpgrade("crashes");

        host.tick(TIMEOUT - 6);
        assertThat(host.hasOldBinary()).isFalse();
        host.tick(1);

        assertThat(host.isBackOnOldVersion()).isTrue();
        assertThat(host.files.calls())
                .containsExactly(
                        "chcon system_u:object_r:container_runtime_exec_t:s0 .slipway-revert", "stop rke2-agent");
        assertThat(host.has(TIMER)).isFalse();
        assertThat(host.arm("t1").assertExit(1).stderr()).contains("does not upgrade it again");
        assertThat(disarm("verified"))
                .startsWith("reverted\nlevel=fatal msg=\"flag provided but not defined: -x\"\n")
                .contains("dial postgres://(hidden)@db:5432/k3s failed")
                .doesNotContain("horse", "tr0ub4dor", "hunter");
        assertThat(host.read(SAVED + "journal")).contains("hunter2");
        assertThat(Files.getPosixFilePermissions(host.files.file(SAVED + "journal")))
                .hasSize(2);

        assertThat(host.arm("t2").assertSuccess().stdout()).as("a retry").isEqualTo("armed\n");
        assertThat(host.has(SAVED + "journal")).as("the earlier copy is pruned").isFalse();
    }

    @Test
    void anActiveServiceWhoseKubeletIsDownIsReverted() throws IOException {
        host.accepting("127.0.0.1:10248", "192.0.2.1:9345");
        armAndUpgrade("works");
        host.accepting("192.0.2.1:9345");
        host.tick(TIMEOUT);
        assertThat(host.isBackOnOldVersion()).isTrue();
    }

    @Test
    void aCutLinkOrADownloadStopsTheClockOfAServiceThatIsStillStarting() throws IOException {
        armAndUpgrade("crashes");
        host.accepting();
        host.tick(10 * TIMEOUT);
        host.accepting("192.0.2.1:9345");
        Path layer = host.files.write(
                "var/lib/rancher/rke2/agent/containerd/io.containerd.content.v1.content/ingest/a/data", "");
        Files.setLastModifiedTime(layer, FileTime.from(Instant.now().plusSeconds(3600)));
        host.tick(10 * TIMEOUT);
        Files.delete(layer);
        host.tick(TIMEOUT - 6);
        assertThat(host.hasOldBinary()).isFalse();

        host.accepting();
        host.restart();
        host.tick(1);
        assertThat(host.isBackOnOldVersion())
                .as("a cut link does not explain an agent's crash")
                .isTrue();
    }

    @Test
    void aCrashLoopThatImportsImagesAtEachStartIsReverted() throws IOException {
        armAndUpgrade("crashes");
        Path layer = host.files.write(
                "var/lib/rancher/rke2/agent/containerd/io.containerd.content.v1.content/ingest/a/data", "");
        Files.setLastModifiedTime(layer, FileTime.from(Instant.now().plusSeconds(3600)));

        for (int start = 0; start < 6 && !host.hasOldBinary(); start++) {
            host.tick(TIMEOUT / 5);
            host.restart();
            host.tick(5);
        }

        assertThat(host.isBackOnOldVersion()).isTrue();
    }

    @Test
    void aServerThatExitsWhileItsDatabaseIsOutOfReachIsNotReverted() throws IOException {
        host.files.write("run/service", "rke2-server");
        host.files.program("bin/ss", "echo '0 0 192.0.2.7:41000 192.0.2.9:5432'");
        armAndUpgrade("crashes");

        for (int start = 0; start < 3; start++) {
            host.restart();
            host.tick(TIMEOUT);
        }
        assertThat(host.hasOldBinary()).isFalse();

        host.accepting("192.0.2.9:5432");
        host.tick(TIMEOUT);
        assertThat(host.isBackOnOldVersion()).isTrue();
    }

    @Test
    void aRequestedRevertThatCannotCopyLeavesNoTimerBehind() throws IOException {
        armAndUpgrade("works");
        disarm("verified");
        fillTheDisk();
        host.files.program("usr/local/bin/ln", "exit 1");

        assertThat(host.run("revert", OLD).assertExit(1).stderr()).contains("cannot copy");

        assertThat(host.has(TIMER) || host.has(SAVED + "reverting")).isFalse();
    }

    @Test
    void aBootGivesTheServiceTimeToStartButABootLoopIsReverted() throws IOException {
        armAndUpgrade("crashes");
        host.tick(TIMEOUT - 10);
        host.reboot();
        host.tick(30);
        host.tick(TIMEOUT / 2 - 1);
        assertThat(host.hasOldBinary()).isFalse();

        for (int boot = 0; boot < 8 && !host.hasOldBinary(); boot++) {
            host.reboot();
            host.tick(60);
        }
        assertThat(host.isBackOnOldVersion()).isTrue();
    }

    @Test
    void slipwayDisarmsTheGuardAtOnceAndOnlyItsOwn() throws IOException {
        host.arm("t1").assertSuccess();
        assertThat(host.run("disarm", "t0", "verified").assertSuccess().stdout())
                .isEqualTo("not-armed\n");
        assertThat(host.has(TIMER)).isTrue();
        assertThat(disarm("")).isEqualTo("unchanged\n");
        host.arm("t1").assertExit(1);

        host.arm("t2").assertSuccess();
        host.upgrade("works");
        assertThat(host.run("disarm", "t2", "verified").assertSuccess().stdout())
                .isEqualTo("upgraded\n");
        assertThat(host.has(TIMER)).isFalse();
        assertThat(host.files.calls()).isEmpty();
    }

    @Test
    void aBinaryThatTheUpgradeImageWroteOnlyInPartIsReplacedWithoutARestart() throws IOException {
        host.arm("t1").assertSuccess();
        host.files.write(BINARY, "#!/bi");
        host.tick(30);
        assertThat(disarm("")).isEqualTo("unchanged\n");
        assertThat(host.isBackOnOldVersion()).isTrue();
        assertThat(host.files.calls()).isEmpty();
    }

    @Test
    void revertsALiveNodeOnceAndOnlyToItsSavedVersion() throws IOException {
        armAndUpgrade("works");
        disarm("verified");
        assertThat(host.run("revert", "v1.32.1+rke2r1").assertExit(1).stderr()).contains("no saved copy of v1.32.1");

        RunningProgram job = host.files.start("revert.sh", "revert", OLD);
        Waits.eventually("the revert has begun").until(() -> host.has(SAVED + "reverting"));
        host.tick(1);
        job.awaitExit().assertSuccess();
        host.run("revert", OLD).assertSuccess();

        assertThat(host.isBackOnOldVersion()).isTrue();
        assertThat(host.files.calls()).containsExactly("stop rke2-agent");

        host.upgrade("works");
        job = host.files.start("revert.sh", "revert", OLD);
        Waits.eventually("the second revert has begun").until(() -> host.has(TIMER) && host.has(SAVED + "reverting"));
        host.tick(1);
        job.awaitExit().assertSuccess();
        assertThat(host.isBackOnOldVersion()).isTrue();
    }

    @Test
    void aLongSettleTimeSurvivesOneRestartButNotACrashLoop() throws IOException {
        host.run("arm", "t1", OLD, Integer.toString(TIMEOUT), "86400", "").assertSuccess();
        host.upgrade("works");
        host.tick(5);
        host.tick(10 * TIMEOUT);
        crashAndStartAgain();
        assertThat(host.hasOldBinary()).isFalse();

        for (int crash = 0; crash < 5 && !host.hasOldBinary(); crash++) {
            host.tick(TIMEOUT / 5);
            crashAndStartAgain();
        }
        assertThat(host.hasOldBinary()).isTrue();
    }

    @Test
    void aFullDiskLeavesTheGuardUnarmedAndTheUpgradeGoesOn() throws IOException {
        fillTheDisk();
        assertThat(host.arm("t1").assertSuccess().stdout()).isEqualTo("not-armed: No space left on device\n");
        assertThat(host.has(TIMER) || host.has(SAVED + "binary")).isFalse();
        assertThat(host.hasOldBinary()).isTrue();
        assertThat(disarm("verified")).isEqualTo("not-armed: No space left on device\n");

        Files.delete(host.files.file("usr/local/bin/cp"));
        host.upgrade("works");
        assertThat(host.arm("t1").assertSuccess().stdout())
                .as("the next pod does not save the new binary")
                .startsWith("not-armed");
    }

    @Test
    void aFullDiskDoesNotPreventARevert() throws IOException {
        armAndUpgrade("crashes");
        fillTheDisk();
        host.tick(TIMEOUT);
        assertThat(host.hasOldBinary() && host.has("run/active")).isTrue();
    }

    @Test
    void aDamagedCopyIsNeverInstalled() throws IOException {
        armAndUpgrade("crashes");
        String installed = host.read(BINARY);
        host.files.write(SAVED + "binary", "#!/bi");
        assertThat(host.tick(TIMEOUT)).contains("the saved copy of " + OLD + " is damaged");
        assertThat(host.run("revert", OLD).assertExit(1).stderr()).contains("is damaged");
        assertThat(host.read(BINARY)).isEqualTo(installed);
        assertThat(host.files.calls()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void halfWrittenStateOnlyDelaysTheRevertUnlessBothCopiesAreLost(boolean both) throws IOException {
        armAndUpgrade("crashes");
        host.reboot();
        for (String file : List.of("facts", "progress", both ? "facts.copy" : "facts")) {
            String whole = host.read(SAVED + file);
            host.files.write(SAVED + file, whole.substring(0, whole.length() / 2));
        }
        host.tick(TIMEOUT);
        assertThat(host.hasOldBinary()).isFalse();
        assertThat(host.tick(TIMEOUT)).contains(both ? "damaged, so it changes nothing" : "has gone back");
        assertThat(host.isBackOnOldVersion()).isEqualTo(!both);
        assertThat(disarm("")).startsWith(both ? "not-armed" : "reverted");
    }

    @Test
    void armingThatIsKilledAtAnyStepIsCompletedByTheNextPod() throws IOException {
        int step = 0;
        while (host.runKilledAt(step++, "arm", "t1", OLD, Integer.toString(TIMEOUT), "60", "")) {
            host.tick(1);
            assertThat(host.isBackOnOldVersion()).isTrue();
            armAndUpgrade("crashes");
            host.tick(TIMEOUT);
            assertThat(host.isBackOnOldVersion())
                    .as("after a kill at step %d", step)
                    .isTrue();
            replaceHost();
        }
        assertThat(step).isGreaterThan(15);
    }

    @Test
    void aRevertThatLosesPowerAtAnyStepIsCompletedAfterTheBoot() throws IOException {
        int step = 0;
        for (boolean killed = true; killed; replaceHost()) {
            armAndUpgrade("crashes");
            String installed = host.read(BINARY);
            host.pass(TIMEOUT);
            killed = host.runKilledAt(step++, "check");
            assertThat(host.hasOldBinary() || host.read(BINARY).equals(installed))
                    .as("a whole binary at step %d", step)
                    .isTrue();
            host.reboot();
            host.tick(1);
            host.tick(TIMEOUT);
            assertThat(host.isBackOnOldVersion())
                    .as("after a kill at step %d", step)
                    .isTrue();
            assertThat(disarm("")).startsWith("reverted\nlevel=fatal");
        }
        assertThat(step).isGreaterThan(15);
    }

    private void armAndUpgrade(String behaviour) throws IOException {
        assertThat(host.arm("t1").assertSuccess().stdout()).isEqualTo("armed\n");
        host.upgrade(behaviour);
        host.tick(5);
    }

    private void crashAndStartAgain() throws IOException {
        host.restart();
        Files.delete(host.files.file("run/active"));
        host.tick(5);
        host.files.write("run/active", "");
    }

    private String disarm(String verified) throws IOException {
        return host.run("disarm", "t1", verified).assertSuccess().stdout();
    }

    private void fillTheDisk() throws IOException {
        host.files.program(
                "usr/local/bin/cp",
                "for last; do :; done; [ -d \"$last\" ] || echo half >\"$last\"; echo 'No space left on device' >&2; exit 1");
    }

    private void replaceHost() throws IOException {
        host.close();
        host = new GuardedHost();
    }
}
