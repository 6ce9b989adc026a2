package dev.slipway.registry.identity;

import static dev.slipway.registry.identity.RegistryHarness.machine;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.CheckRequest;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.MachineIds;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.identity.Identity;
import dev.slipway.contracts.identity.Identity.Change;
import dev.slipway.contracts.identity.PasswordCheck;
import dev.slipway.contracts.identity.PasswordCheck.Verdict;
import dev.slipway.contracts.remedy.RemedyCommands;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MutableIdentitiesTest {
    private final RegistryHarness harness = new RegistryHarness("a", "b");

    @Test
    void aHealthyClusterHasNoFindingsAndReconcilingAgainChangesNothing() {
        RegistryState first = harness.state;

        assertThat(first.identities())
                .allMatch(identity -> identity.findings().isEmpty() && identity.state() == Identity.State.ACTIVE);
        assertThat(harness.reconcile().state).isEqualTo(first);
        assertThat(harness.events).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "uid-a, system-a, board-a, later, REBOOTED",
        "uid-a, other, board-a, later, REINSTALLED",
        "new, other, board-a, later, REINSTALLED",
        "uid-a, other, other, later, REPLACED",
        "new, system-a, other, later, REPLACED",
        "new, other, '', later, REPLACED",
        "uid-a, other, '', later, REINSTALLED",
        "new, system-a, board-a, boot-a, REJOINED"
    })
    void detectsWhatHappenedToTheMachineAndForgetsItsCheck(
            String uid, String machineId, String systemUuid, String bootId, Change change) {
        harness.checked("a", Verdict.MISMATCH)
                .node("a", uid, machine(machineId, systemUuid, bootId), true)
                .reconcile()
                .reconcile();

        assertThat(harness.history("a")).containsExactly(Change.SEEN, change);
        assertThat(harness.identity("a").check()).isNull();
        assertThat(harness.events.getLast())
                .isInstanceOfSatisfying(
                        Event.IdentityChanged.class,
                        event -> assertThat(event.change()).isEqualTo(change));
    }

    @Test
    void aValueThatIsNotReportedIsNoChange() {
        assertThat(harness.node("a", "uid-a", machine("", "", ""), true)
                        .reconcile()
                        .history("a"))
                .containsExactly(Change.SEEN);
    }

    @Test
    void twoMachinesThatTakeTurnsAreOneEntryAndOneFindingUntilTheyStop() {
        MachineIds first = harness.nodes.get("a").machine();
        for (int turn = 0; turn < 30; turn++) {
            harness.node("a", "uid-a", machine("rival", "rival", "rival"), true)
                    .reconcile()
                    .node("a", "uid-a", first, true)
                    .reconcile();
        }

        assertThat(harness.history("a")).containsExactly(Change.SEEN, Change.REPLACED, Change.CONTESTED);
        assertThat(harness.findings("a")).containsExactly(ReasonCode.NAME_CONTESTED);
        assertThat(harness.events).hasSize(3);
        harness.now = harness.now.plus(IdentityFindings.CONTEST_LASTS);
        assertThat(harness.reconcile().findings("a")).isEmpty();
    }

    @Test
    void machinesFromOneImageNameEachOther() {
        harness.node("c", "uid-c", machine("system-a", "board-c", "boot-c"), true)
                .secret("c", "x")
                .reconcile();

        assertThat(harness.identity("a").findings())
                .singleElement()
                .extracting(Reason::message)
                .asString()
                .contains("same machine id as c");
        assertThat(harness.findings("c")).containsExactly(ReasonCode.MACHINE_CLONED);
        assertThat(harness.findings("b")).isEmpty();
    }

    @Test
    void aNodeThatLostItsIdLeavesItsOldNodeBehindAndIsNoClone() {
        harness.node("w-0000aaaa", "old", new MachineIds("m", "board", "1", "", true), false)
                .secret("w-0000aaaa", "x");
        harness.node("w-0000bbbb", "new", new MachineIds("m", "board", "2", "", true), true)
                .secret("w-0000bbbb", "y")
                .reconcile();

        assertThat(harness.findings("w-0000aaaa")).containsExactly(ReasonCode.NODE_SUPERSEDED);
        assertThat(harness.findings("w-0000bbbb")).isEmpty();
    }

    @Test
    void aNameGoesFromOrphanedSecretToRetiredAndIsForgottenAfterAMonth() {
        harness.nodes.remove("a");
        assertThat(harness.reconcile().findings("a")).containsExactly(ReasonCode.SECRET_ORPHANED);
        assertThat(harness.identity("a").state()).isEqualTo(Identity.State.RESERVED);

        harness.secrets.remove("a");
        assertThat(harness.reconcile().reconcile().identity("a").state()).isEqualTo(Identity.State.RETIRED);
        assertThat(harness.history("a")).containsExactly(Change.SEEN, Change.RETIRED, Change.SECRET_CHANGED);

        harness.now = harness.now.plus(Duration.ofDays(31));
        assertThat(harness.reconcile().state.identities())
                .extracting(Identity::name)
                .containsExactly("b");
    }

    @Test
    void aMissingSecretIsAFindingOnlyWhileSecretsCanBeSeen() {
        harness.secrets.remove("a");
        assertThat(harness.reconcile().findings("a")).containsExactly(ReasonCode.SECRET_MISSING);

        harness.secrets = null;
        assertThat(harness.reconcile().findings("a")).isEmpty();
        assertThat(harness.identity("b").secret()).isNotNull();
    }

    @Test
    void aMismatchOutlastsACheckThatCannotTellAndANewSecretWithTheSameHashButNotANewHash() {
        harness.checked("a", Verdict.MISMATCH)
                .checked("a", Verdict.UNKNOWN)
                .secret("a", "first")
                .reconcile();
        assertThat(harness.findings("a")).containsExactly(ReasonCode.PASSWORD_MISMATCH);
        assertThat(harness.history("a")).containsExactly(Change.SEEN);

        assertThat(harness.secret("a", "second")
                        .reconcile()
                        .reconcile()
                        .identity("a")
                        .lockout())
                .isEmpty();
    }

    @Test
    void aMismatchDoesNotLockAServerOut() {
        harness.roles = List.of(NodeRole.CONTROL_PLANE);
        Identity server = harness.ready("a", true)
                .checked("a", Verdict.MISMATCH)
                .checked("a", Verdict.UNKNOWN)
                .reconcile()
                .identity("a");

        assertThat(server.lockout()).isEmpty();
        assertThat(server.findings())
                .containsExactly(RemedyCommands.inCluster("edge").complete(PasswordCheck.mismatchOfServer("a")));
        assertThat(server.check().reason()).isEqualTo(PasswordCheck.mismatchOfServer("a"));
    }

    @Test
    void aFailedValidationIsAReasonToCheckUntilACheckTells() {
        harness.nodeEvents.add(new NodeEvent("a", NodeEvent.Kind.PASSWORD_FAILED, harness.now, "denied by a webhook"));
        assertThat(harness.reconcile().identity("a").lockout()).isEmpty();
        assertThat(harness.identity("a").findings())
                .singleElement()
                .extracting(Reason::message)
                .asString()
                .contains("denied by a webhook");

        harness.nodeEvents.clear();
        assertThat(harness.checked("a", Verdict.UNKNOWN).reconcile().findings("a"))
                .containsExactly(ReasonCode.PASSWORD_UNCHECKED);
        assertThat(harness.checked("a", Verdict.MISMATCH).reconcile().findings("a"))
                .containsExactly(ReasonCode.PASSWORD_MISMATCH);

        harness.now = harness.now.plusSeconds(1);
        harness.nodeEvents.add(new NodeEvent("a", NodeEvent.Kind.PASSWORD_PASSED, harness.now, ""));
        assertThat(harness.reconcile().findings("a")).isEmpty();
    }

    @Test
    void warnsOfTheEarliestCertificateUntilTheNodeSaysAllIsWell() {
        harness.nodeEvents.add(
                new NodeEvent(
                        "a",
                        NodeEvent.Kind.CERTIFICATE_EXPIRING,
                        harness.now,
                        "kubelet/a.crt: certificate CN=a will expire within 120 days at 2026-03-09T10:00:00Z, etcd/b.crt: certificate CN=b will expire within 120 days at 2026-02-01T10:00:00Z"));
        assertThat(harness.reconcile().identity("a").findings())
                .extracting(Reason::message)
                .containsExactly("a certificate on a is valid only until 2026-02-01");

        harness.nodeEvents.add(new NodeEvent("a", NodeEvent.Kind.CERTIFICATES_FINE, harness.now, ""));
        assertThat(harness.reconcile().findings("a")).isEmpty();
    }

    @Test
    void warnsOnceWhenTheApiServersCertificateComesWithin90Days() {
        harness.certificateEnd = harness.now.plus(Duration.ofDays(91));
        assertThat(harness.reconcile().state.roster().findings()).isEmpty();

        harness.now = harness.now.plus(Duration.ofDays(2));
        assertThat(harness.reconcile().reconcile().state.roster().findings())
                .extracting(Reason::code)
                .containsExactly(ReasonCode.CERTIFICATE_EXPIRING);
        assertThat(harness.events).hasExactlyElementsOfTypes(Event.IdentityFlagged.class);
    }

    @Test
    void aRequestedCheckLastsUntilItsResultAndAnUnknownNodeRequestsNone() {
        assertThat(requestChecks("a", "nobody")).get().extracting(Reason::code).isEqualTo(ReasonCode.NODE_NOT_FOUND);
        assertThat(harness.state.checkRequests()).isEmpty();

        assertThat(requestChecks()).isEmpty();
        harness.checked("a", Verdict.MATCH);
        assertThat(harness.state.identities()).extracting(Identity::checking).containsExactly(false, true);

        harness.standby = true;
        assertThat(harness.reconcile().state.checkRequests())
                .as("a later command does not resume it")
                .isEmpty();
    }

    private Optional<Reason> requestChecks(String... nodes) {
        return harness.act(identities ->
                RequestedChecks.request(identities, new CheckRequest(List.of(nodes), null), RegistryHarness.ADMIN));
    }
}
