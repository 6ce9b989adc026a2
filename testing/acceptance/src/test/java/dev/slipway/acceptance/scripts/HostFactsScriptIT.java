package dev.slipway.acceptance.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.fleet.HostFacts;
import dev.slipway.executor.tasks.HostFactsParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs {@code host-facts.sh} on a {@link ScratchHost}, and reads its output as the executor does. */
class HostFactsScriptIT extends ScratchHostTests {
    private static final String DATA = "srv/my data/";
    private static final String CONFIG = "etc/rancher/rke2/config.yaml";
    private static final String TEMPLATES = DATA + "agent/etc/containerd/";
    private static final String OPTIONS =
            "kube-apiserver:cloud-provider kubelet:cloud-provider kubelet:Gate etcd:enable-v2";
    private static final Instant STARTED = Instant.ofEpochSecond(1_700_000_100);

    @BeforeEach
    void startService() throws IOException {
        for (String program : List.of("stat", "du", "timeout")) {
            if (Files.notExists(host.file("bin/" + program))) {
                host.install(program);
            }
        }
        host.running("rke2-server");
        host.showProcess(77, "/usr/local/bin/rke2\0server\0", false);
        host.write("proc/stat", "cpu 1 2 3\nbtime 1700000000\n");
        host.write("proc/77/stat", "77 (rke2 server) S" + " 0".repeat(18) + " 10000 0 0\n");
        unit("");
    }

    @Test
    void describesTheInstallAndItsDisksAndLeavesNothingBehind() throws IOException {
        host.write("sys/fs/cgroup/cgroup.controllers", "");
        host.write(DATA + "agent/containerd/blob", "");
        host.write(DATA + "data/v1/bin/kubelet", "x".repeat(300_000));
        Files.createSymbolicLink(host.file(DATA + "bin"), host.file(DATA + "data/v1/bin"));
        List<Path> before = files();

        HostFacts facts = facts();

        assertThat(facts.cgroupVersion()).isEqualTo(2);
        assertThat(facts.unit()).isEqualTo("rke2-server");
        assertThat(facts.binary()).isEqualTo("/usr/local/bin/rke2");
        assertThat(facts.binaryVersion()).isEqualTo(ScratchHost.OLD + "+rke2r1");
        assertThat(facts.binaryBytes()).isEqualTo(Files.size(host.file("usr/local/bin/rke2")));
        assertThat(facts.unpackedBytes()).isBetween(300_000L, 400_000L);
        assertThat(facts.imageFolder().path()).isEqualTo("/srv/my data/agent/containerd");
        assertThat(List.of(facts.binaryFolder(), facts.dataFolder(), facts.imageFolder(), facts.stateFolder()))
                .allMatch(folder -> folder.writable()
                        && folder.device().equals(facts.dataFolder().device()))
                .allMatch(folder -> folder.freeBytes() > 0 && folder.freeBytes() <= folder.totalBytes());
        assertThat(facts.dataFolder().totalBytes() / 1024)
                .isEqualTo(Files.getFileStore(host.file("")).getTotalSpace() / 1024);
        assertThat(facts.rpm()).isNull();
        assertThat(facts.templateWithoutBase()).isNull();
        assertThat(files()).isEqualTo(before);
    }

    @Test
    void findsAFullReadOnlyFolderAndThePackageThatOwnsTheBinary() throws IOException {
        host.program("bin/df", "echo heading; echo '/dev/my disk 2000 1990 10 100% /a 5 b'");
        host.program("bin/touch", "case $1 in */usr/local/bin/*) exit 1 ;; esac");
        host.program("bin/rpm", "echo rke2-common-1.33.5-0.el9");

        HostFacts facts = facts();

        assertThat(facts.binaryFolder().writable()).isFalse();
        assertThat(facts.dataFolder().writable()).isTrue();
        assertThat(facts.dataFolder().freeBytes()).isEqualTo(10 * 1024);
        assertThat(facts.rpm()).isEqualTo("rke2-common-1.33.5-0.el9");

        host.program("bin/rpm", "echo file is not owned by any package; exit 1");
        assertThat(facts().rpm()).isNull();
    }

    @Test
    void readsTheKubeletsSettingsFromItsFlagsAndFilesButNotFromComments() throws IOException {
        Files.createDirectories(host.file("sys/fs/cgroup/memory"));
        host.write(
                CONFIG,
                "kubelet-arg:\n  # - fail-cgroupv1=false\n  - config=/etc/kubelet.yaml # image-gc-high-threshold=1\n");
        assertThat(facts())
                .extracting(HostFacts::cgroupVersion, HostFacts::cgroupV1Allowed, HostFacts::imageGcThreshold)
                .containsExactly(1, false, null);

        host.write("etc/kubelet.yaml", "failCgroupV1: false\nimageGCHighThresholdPercent: 70\n");
        assertThat(facts())
                .extracting(HostFacts::cgroupV1Allowed, HostFacts::imageGcThreshold)
                .containsExactly(true, 70);

        host.write("etc/kubelet.yaml", "imageGCHighThresholdPercent: 70\n");
        unit("--kubelet-arg=image-gc-high-threshold=90 --kubelet-arg fail-cgroupv1=false");
        assertThat(facts())
                .extracting(HostFacts::cgroupV1Allowed, HostFacts::imageGcThreshold)
                .containsExactly(true, 90);

        host.write("etc/kubelet.yaml", "failCgroupV1: false\n");
        unit("--kubelet-arg=fail-cgroupv1=true");
        assertThat(facts().cgroupV1Allowed()).as("a flag overrides the file").isFalse();
    }

    @Test
    void namesTheFilesThatChangedAfterTheStartAndPrintsNoneOfTheirText() throws IOException {
        writeAt(CONFIG, STARTED.minusSeconds(1));
        writeAt(CONFIG + ".d/50-more.yaml", STARTED.plusSeconds(10));
        writeAt("etc/default/rke2-server", STARTED.plusSeconds(10));
        writeAt("etc/elsewhere.yaml", STARTED.plusSeconds(10));
        assertThat(facts().editedFiles()).containsExactly("/" + CONFIG + ".d/50-more.yaml", "/etc/default/rke2-server");
        assertThat(output()).doesNotContain("hunter2");

        unit("--config /etc/elsewhere.yaml");
        assertThat(facts().editedFiles()).containsExactly("/etc/elsewhere.yaml", "/etc/default/rke2-server");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "kubelet-arg:\n- cloud-provider=external\n- feature-gates=A=true,Gate=true\nkube-apiserver-arg:\n- v=2\n# - cloud-provider=x\n",
                "{\"kube-apiserver-arg\": [\"cloud-provider-gce=x\"], \"kubelet-arg+\": [\"--cloud_provider=external\", \"feature-gates=Gate=true\"]}"
            })
    void anOptionIsDroppedOnceItsOwnComponentNoLongerHasIt(String config) throws IOException {
        host.write(CONFIG, config);
        unit("--etcd-arg enable-v2=true");

        assertThat(facts().droppedOptions()).containsExactly("kube-apiserver:cloud-provider");
    }

    @Test
    void anOptionThatAnAliasMayBringInIsNotDropped() throws IOException {
        host.write(CONFIG, "kubelet-arg: &shared\n- cloud-provider=external\nkube-apiserver-arg: *shared\n");

        assertThat(facts().droppedOptions()).containsExactly("kubelet:Gate", "etcd:enable-v2");
    }

    @Test
    void findsATemplateWithoutTheBaseUnlessANewerOneHidesIt() throws IOException {
        host.write(TEMPLATES + "config.toml.tmpl", "version = 2\n");
        assertThat(facts().templateWithoutBase()).isEqualTo("/" + TEMPLATES + "config.toml.tmpl");

        host.write(TEMPLATES + "config-v3.toml.tmpl", "{{- template \"base\" . }}\n");
        assertThat(facts().templateWithoutBase()).isNull();
    }

    @Test
    void leavesOutWhatItCannotFindAndOutputThatIsCutShortCountsAsNone() throws IOException {
        Files.delete(host.file("proc/77/cmdline"));
        Files.delete(host.file("run/systemd/system"));
        assertThat(facts())
                .extracting(HostFacts::binary, HostFacts::cgroupVersion, HostFacts::unit, HostFacts::imageFolder)
                .containsOnlyNulls();
        assertThat(facts().droppedOptions()).isEmpty();
        assertThat(HostFactsParser.parse(output().replace("end\n", ""))).isEmpty();

        Files.delete(host.file("bin/df"));
        assertThat(HostFactsParser.parse(output())).isEmpty();
    }

    private void unit(String flags) throws IOException {
        host.write(
                "run/unit",
                "ExecStart={ path=/usr/local/bin/rke2 ; argv[]=/usr/local/bin/rke2 server " + flags
                        + " ; ignore_errors=no }\nEnvironmentFiles=/etc/default/rke2-server (ignore_errors=yes)\n");
    }

    private void writeAt(String path, Instant time) throws IOException {
        Files.setLastModifiedTime(host.write(path, "token: hunter2\n"), FileTime.from(time));
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.walk(host.file(""))) {
            return files.sorted().toList();
        }
    }

    private HostFacts facts() throws IOException {
        return HostFactsParser.parse(output()).orElseThrow();
    }

    private String output() throws IOException {
        return host.start("host-facts.sh", "rke2", "/srv/my data", OPTIONS)
                .awaitExit()
                .assertSuccess()
                .stdout();
    }
}
