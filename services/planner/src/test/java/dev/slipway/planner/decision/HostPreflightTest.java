package dev.slipway.planner.decision;

import static dev.slipway.planner.Specs.upgrade;
import static dev.slipway.planner.Specs.upgradeTo;
import static dev.slipway.planner.decision.PlannerHarness.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.CheckRequest;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.ComponentOption;
import dev.slipway.contracts.fleet.HostFacts;
import dev.slipway.contracts.fleet.HostFactsBuilder;
import dev.slipway.contracts.rollout.Finding;
import dev.slipway.contracts.rollout.HostCheck;
import dev.slipway.contracts.rollout.Plan;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.formats.VersionRulesFile;
import dev.slipway.planner.Specs;
import dev.slipway.planner.TestNode;
import dev.slipway.protocol.command.PlannerCommand;
import dev.slipway.protocol.task.HelmReleases;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostPreflightTest {
    private static final long MIB = 1024 * 1024;
    private static final String V34 = "v1.34.4+rke2r1";
    private static final String V35 = "v1.35.1+rke2r1";
    private static final ComponentOption PAUSE_IMAGE =
            new ComponentOption("kubelet", "pod-infra-container-image", false);
    private static final Set<ReasonCode> OF_OTHER_CHECKS = Set.of(ReasonCode.NO_SNAPSHOT, ReasonCode.NODES_LEFT_BEHIND);

    private final PlannerHarness harness = PlannerHarness.ofWorkers(1);

    @BeforeEach
    void useBuiltInCatalogue() {
        harness.versionRules = VersionRulesFile.builtIn();
        harness.addOns = List.of();
    }

    /** The binary has 100 MiB, unpacks 300 MiB, and an agent's images are taken to need 1024 MiB. */
    @ParameterizedTest
    @CsvSource({
        "99, 9000, 9000, blocker disk-space-low",
        "100, 300, 9000, ",
        "9000, 299, 9000, blocker disk-space-low",
        "9000, 9000, 1023, blocker disk-space-low",
        "9000, 9000, 1024, warning image-gc-expected",
        "9000, 9000, 2623, warning image-gc-expected",
        "9000, 9000, 2624, "
    })
    void eachFileSystemNeedsRoomForWhatGoesOntoIt(long binary, long data, long images, String expected) {
        check(healthy()
                .binaryFolder(folder("a", binary))
                .dataFolder(folder("b", data))
                .imageFolder(folder("c", images)));

        assertThat(findings(upgrade())).isEqualTo(listOf(expected));
    }

    @Test
    void foldersOnOneFileSystemShareItsSpace() {
        HostFacts.Folder shared = folder("a", 1423);
        check(healthy().binaryFolder(shared).dataFolder(shared).imageFolder(shared));

        assertThat(reason(upgrade(), ReasonCode.DISK_SPACE_LOW).message())
                .contains("w1 has 1.4 GiB free", "the new binary", "the programs that it unpacks", "the images");
    }

    @ParameterizedTest
    @CsvSource({"20, warning image-gc-expected", "21, ", "100, "})
    void theKubeletsOwnThresholdCounts(int threshold, String expected) {
        check(healthy().imageGcThreshold(threshold).imageFolder(folder("c", 9024)));

        assertThat(findings(upgrade())).isEqualTo(listOf(expected));
    }

    @Test
    void imagesThatWerePulledNeedNoMoreRoom() {
        harness.hosts.put("w1", healthy().imageFolder(folder("c", 500)).build());

        harness.start(upgrade());

        assertThat(harness.out()).containsExactly("w1");
        assertThat(warnings()).containsExactly(ReasonCode.IMAGE_GC_EXPECTED);
    }

    @Test
    void cgroupV1BlocksOnlyAKubeletThatRefusesIt() {
        check(healthy().cgroupVersion(1));
        assertThat(labels(host().findings())).containsExactly("warning cgroup-v1");
        assertThat(findings(upgrade())).isEmpty();

        beforeV35();
        assertThat(findings(upgradeTo(V35))).containsExactly("blocker cgroup-v1");

        check(healthy().cgroupVersion(1).cgroupV1Allowed(true));
        assertThat(findings(upgradeTo(V35))).isEmpty();
    }

    @Test
    void factsTakeThePlaceOfTheGeneralWarning() {
        beforeV35();
        assertThat(reason(upgradeTo(V35), ReasonCode.RELEASE_HAZARD).remedy()).contains("slipway node check");
        assertThat(harness.preview(upgradeTo(V35)).passed())
                .noneMatch(check -> check.name().equals("hosts"));

        check(healthy());

        assertThat(findings(upgradeTo(V35))).isEmpty();
        assertThat(harness.preview(upgradeTo(V35)).passed())
                .anyMatch(check -> check.name().equals("hosts"));
    }

    @ParameterizedTest
    @CsvSource({
        "kubelet, pod-infra-container-image, false, blocker option-removed",
        "kubelet, UserNamespacesPodSecurityStandards, true, blocker option-removed",
        "kubelet, max-pods, false, ",
        "kube-proxy, pod-infra-container-image, false, ",
        "kube-apiserver, UserNamespacesPodSecurityStandards, true, ",
        "kubelet, register-schedulable, false, "
    })
    void anOptionBlocksIfThisUpgradeRemovesItFromAComponentOfTheNode(
            String component, String name, boolean gate, String expected) {
        beforeV35().passing(new ComponentOption(component, name, gate));
        check(healthy());

        assertThat(findings(upgradeTo(V35))).isEqualTo(listOf(expected));
    }

    @Test
    void aRemovedOptionNeedsNoFactsAndIsClearedByEditingTheConfiguration() {
        beforeV35().passing(PAUSE_IMAGE);
        assertThat(refusal(harness.start(upgradeTo(V35)))).isEqualTo(ReasonCode.OPTION_REMOVED);

        check(healthy().droppedOptions(List.of("kube-proxy:pod-infra-container-image")));
        assertThat(findings(upgradeTo(V35))).containsExactly("blocker option-removed");

        check(healthy().droppedOptions(List.of(PAUSE_IMAGE.qualifiedName())));
        harness.start(upgradeTo(V35));
        assertThat(harness.out()).containsExactly("w1");
    }

    @Test
    void aRemovedOptionStopsTheNodeEvenIfItsJobReportsNoFacts() {
        beforeV35();
        harness.answersPulls = false;
        harness.start(upgradeTo(V35));
        harness.node("w1").passing(PAUSE_IMAGE);
        harness.answersPulls = true;

        assertThat(harness.settle().out()).isEmpty();
        assertThat(harness.member("w1").cause().code()).isEqualTo(ReasonCode.OPTION_REMOVED);
    }

    @Test
    void aRemovedFlagOfEtcdOnlyWarns() {
        harness.nodes.values().forEach(node -> node.on("v1.36.4+rke2r1"));
        harness.node("s1").passing(new ComponentOption("etcd", "experimental-initial-corrupt-check", false));

        assertThat(findings(upgradeTo("v1.37.0+rke2r1"))).contains("warning option-removed");
    }

    @Test
    void anInstallThatTheStockImageCannotReplaceBlocks() {
        HostFacts.Folder readOnly = new HostFacts.Folder("/usr/bin", MIB, 0, false, "a");
        for (HostFactsBuilder facts : List.of(
                healthy().binary(null), healthy().binary("/srv/rke2"), healthy().binaryFolder(readOnly))) {
            check(facts);
            assertThat(findings(upgrade())).containsExactly("blocker install-path-unusable");
            assertThat(findings(Specs.of("'action': {'type': 'upgrade', 'version': '" + TestNode.NEW
                            + "', 'image': 'example/own'}")))
                    .isEmpty();
        }
    }

    @Test
    void aPackageThatHasInstalledTheTargetNeedsNeitherRoomNorAWritableFolder() {
        HostFactsBuilder packaged = healthy().rpm("rke2-common-1.33.5");
        check(packaged);
        assertThat(findings(upgrade())).containsExactly("warning rpm-install");

        for (boolean writable : List.of(true, false)) {
            check(packaged.binaryVersion(TestNode.NEW)
                    .binaryFolder(new HostFacts.Folder("/usr/bin", MIB, 0, writable, "a")));
            assertThat(host().findings()).isEmpty();
            assertThat(findings(upgrade())).isEmpty();
        }
    }

    @Test
    void warningsAreAnnouncedAndHoldNothingUp() {
        harness.hosts.put(
                "w1",
                healthy()
                        .rpm("rke2-common")
                        .editedFiles(List.of("/etc/rancher/rke2/config.yaml"))
                        .templateWithoutBase("config.toml.tmpl")
                        .build());

        harness.start(upgrade());

        assertThat(harness.out()).containsExactly("w1");
        assertThat(warnings())
                .containsExactlyInAnyOrder(
                        ReasonCode.RPM_INSTALL, ReasonCode.CONFIG_EDITED, ReasonCode.CONTAINERD_TEMPLATE);

        harness.upgrade("w1");
        assertThat(findings(upgradeTo("v1.33.8+rke2r1")))
                .as("the restart has put the edit into effect")
                .contains("warning containerd-template")
                .doesNotContain("warning config-edited");
    }

    @Test
    void aJobWithoutFactsWarnsAndHoldsNothingUp() {
        harness.start(upgrade());

        assertThat(harness.out()).containsExactly("w1");
        assertThat(warnings()).containsExactly(ReasonCode.HOST_FACTS_MISSING);
    }

    @Test
    void aBlockerPausesBeforeTheCordonAndARetryLooksAgain() {
        harness.hosts.put("w1", healthy().dataFolder(folder("b", 1)).build());
        harness.start(upgrade());
        assertThat(harness.out()).isEmpty();
        assertThat(harness.rollout().state()).isEqualTo(Rollout.State.PAUSED);
        assertThat(harness.member("w1").cause().remedy()).contains("free space", "slipway rollout retry");

        harness.hosts.put("w1", healthy().build());
        harness.control(new RolloutControl.Retry(null));

        assertThat(harness.out()).containsExactly("w1");
        assertThat(host().findings()).isEmpty();
    }

    @Test
    void aWaiverLetsTheNodeGo() {
        check(healthy().dataFolder(folder("b", 1)));

        harness.start(upgrade("'waivers': [{'check': 'disk-space-low', 'reason': 'known'}]"));

        assertThat(harness.out()).containsExactly("w1");
    }

    @Test
    void oldFactsOnlyWarnAndAReplacedNodeHasNone() {
        check(healthy().dataFolder(folder("b", 1)));
        harness.after(Duration.ofMinutes(59));
        assertThat(findings(upgrade())).containsExactly("blocker disk-space-low");

        harness.after(Duration.ofMinutes(2));
        assertThat(findings(upgrade())).containsExactly("warning disk-space-low");
        assertThat(reason(upgrade(), ReasonCode.DISK_SPACE_LOW).message()).startsWith("as of 2026-01-01");

        harness.node("w1").recreated();
        assertThat(findings(upgrade())).isEmpty();
        assertThat(harness.state.hosts()).isEmpty();
    }

    @Test
    void aRequestedCheckAlwaysEndsAndSaysWhyItFoundNothing() {
        assertThat(refusal(request("w9"))).isEqualTo(ReasonCode.NODE_NOT_FOUND);
        harness.answersPulls = false;
        request("w1");
        assertThat(host().pending()).isTrue();
        Task task = harness.state.tasks().getFirst();
        harness.reports.put(
                task.id(),
                new Report.JobProgress(
                        TestNode.CLUSTER, task.id(), false, null, Reason.of(ReasonCode.JOB_FAILED, "no chroot")));
        harness.settle();
        assertEndedWith("no chroot");

        request("w1");
        harness.after(Duration.ofMinutes(31));
        assertEndedWith("no result came");

        harness.node("w1").ready(false);
        request("w1");
        assertEndedWith("not Ready");
    }

    @Test
    void aChangedAddOnConcernsOnlyAClusterThatHasIt() {
        harness.nodes.values().forEach(node -> node.on("v1.36.4+rke2r1"));
        RolloutSpec spec = upgradeTo("v1.37.0+rke2r1");
        assertThat(findings(spec)).doesNotContain("warning add-on-changed", "warning release-hazard");

        harness.addOns = List.of("rke2-ingress-nginx");
        assertThat(reason(spec, ReasonCode.ADD_ON_CHANGED).objects())
                .containsExactly(new ObjectRef("HelmChart", "kube-system", "rke2-ingress-nginx"));

        harness.addOns = null;
        assertThat(reason(spec, ReasonCode.RELEASE_HAZARD).message()).contains("ingress-nginx");
    }

    @Test
    void helmReleasesAreJudgedByTheirRangeAndTheirManifest() {
        beforeV35();
        harness.helm = new HelmReleases(
                true,
                List.of(
                        new HelmReleases.Release("shop", "capped", "web 1", "<1.35.0-0", List.of()),
                        new HelmReleases.Release(
                                "shop", "fine", "web 2", ">=1.25.0-0", List.of("example.com/v1beta1/CronJob")),
                        new HelmReleases.Release("shop", "old", "web 0", null, List.of("batch/v1beta1/CronJob"))));

        assertThat(harness.preview(upgradeTo(V35)).findings())
                .filteredOn(finding -> finding.reason().code() == ReasonCode.HELM_RELEASE_INCOMPATIBLE)
                .map(finding -> finding.reason().objects().getFirst().name())
                .containsExactly("capped", "old");
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void helmReleasesCountAsPassedOnlyIfAllWereRead(boolean everywhere) {
        beforeV35();
        harness.helm = new HelmReleases(everywhere, List.of());

        assertThat(harness.preview(upgradeTo(V35)).passed().stream()
                        .anyMatch(check -> check.name().equals("helm-releases")))
                .isEqualTo(everywhere);
    }

    private TestNode beforeV35() {
        harness.node("s1").on(V35);
        return harness.node("w1").on(V34);
    }

    private void assertEndedWith(String cause) {
        assertThat(host().pending()).isFalse();
        assertThat(harness.state.tasks()).isEmpty();
        assertThat(host().findings().getFirst().reason().message()).contains(cause);
    }

    private void check(HostFactsBuilder facts) {
        harness.hosts.put("w1", facts.build());
        assertThat(request("w1")).isInstanceOf(Event.CommandAccepted.class);
    }

    private Event.Answer request(String node) {
        return harness.send(new PlannerCommand.CheckHosts(
                harness.header(), TestNode.CLUSTER, 1, new CheckRequest(List.of(node), null)));
    }

    private HostCheck host() {
        return harness.state.hosts().getFirst();
    }

    private List<ReasonCode> warnings() {
        return harness.events(Event.HostWarning.class).stream()
                .map(warning -> warning.reason().code())
                .toList();
    }

    private Reason reason(RolloutSpec spec, ReasonCode code) {
        return harness.preview(spec).findings().stream()
                .map(Finding::reason)
                .filter(reason -> reason.code() == code)
                .findFirst()
                .orElseThrow();
    }

    private List<String> findings(RolloutSpec spec) {
        Plan plan = harness.preview(spec);
        return labels(plan.findings().stream()
                .filter(finding -> !OF_OTHER_CHECKS.contains(finding.reason().code()))
                .toList());
    }

    private static List<String> labels(List<Finding> findings) {
        assertThat(findings)
                .allSatisfy(finding -> assertThat(finding.reason().remedy()).isNotBlank());
        return findings.stream()
                .map(finding -> finding.severity().wireName() + " "
                        + finding.reason().code().wireName())
                .toList();
    }

    private static List<String> listOf(String expected) {
        return expected == null ? List.of() : List.of(expected);
    }

    private static HostFactsBuilder healthy() {
        return HostFactsBuilder.builder()
                .cgroupVersion(2)
                .systemd(true)
                .unit("rke2-agent")
                .binary("/usr/local/bin/rke2")
                .binaryBytes(100 * MIB)
                .unpackedBytes(300 * MIB)
                .binaryFolder(folder("a", 9000))
                .dataFolder(folder("b", 9000))
                .imageFolder(folder("c", 9000))
                .unitFolder(folder("d", 9000))
                .stateFolder(folder("d", 9000))
                .editedFiles(List.of())
                .droppedOptions(List.of());
    }

    private static HostFacts.Folder folder(String device, long freeMebibytes) {
        return new HostFacts.Folder("/" + device, 10_000 * MIB, freeMebibytes * MIB, true, device);
    }
}
