package dev.slipway.audit;

import static dev.slipway.audit.Violation.Kind.BUDGET_EXCEEDED;
import static dev.slipway.audit.Violation.Kind.GRANTED_BLIND;
import static dev.slipway.audit.Violation.Kind.SECOND_ETCD_MEMBER;
import static dev.slipway.audit.Violation.Kind.SECOND_TOKEN;
import static dev.slipway.audit.Violation.Kind.UNHEALTHY_NODE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.event.ClusterRevision;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.EtcdVoterStatus;
import dev.slipway.contracts.rollout.Rollout;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuditTest {

    private final EventHistory history = new EventHistory("edge");

    @Test
    void aRolloutWithinItsNodeBudgetHasNoFindings() {
        history.start("2")
                .grant("s1")
                .marked("s1", "t-s1")
                .healthy("s1")
                .release("s1")
                .grant("s2")
                .release("s2");
        history.grant("w1", "w2").release("w1").grant("w3");

        assertThat(report()).isEqualTo(new AuditReport(1, 5, 5, 0, 0, List.of(), List.of()));
    }

    @ParameterizedTest
    @CsvSource({
        "1, , 1",
        "3, , 3",
        "25%, , 2",
        "5%, , 1",
        "100%, 4, 4",
        "2, 50%, 2",
        "9, 39%, 3",
        "auto, , 2",
        "auto, 4, 4",
        "auto, 1, 1"
    })
    void theFirstWorkerPastTheLimitIsAViolation(String concurrency, String policy, int limit) {
        history.policy = new Policy(policy == null ? null : Concurrency.parse(policy));
        history.observe().start(concurrency);
        IntStream.rangeClosed(1, limit).forEach(number -> history.grant("w" + number));
        expect();

        history.grant("w10");
        expect(BUDGET_EXCEEDED);
    }

    @Test
    void aSecondEtcdMemberIsNamedAsOne() {
        history.start("5").grant("s1", "s2");

        expect(SECOND_ETCD_MEMBER);
        assertThat(report().violations().getFirst().message())
                .isEqualTo("s2 made 2 servers out, with a limit of 1: s1 held a token");
    }

    @Test
    void allServersShareALimitOfOneAndWorkersHaveTheirOwnLimit() {
        history.start("1").grant("s1", "w1");
        expect();

        history.grant("cp");
        expect(BUDGET_EXCEEDED);
    }

    @ParameterizedTest
    @CsvSource({"LEARNER", "NOT_A_MEMBER", "UNHEALTHY"})
    void aMemberThatIsNoHealthyVoterIsOut(EtcdVoterStatus voter) {
        history.start("1")
                .voter("s3", EtcdVoterStatus.HEALTHY)
                .grant("s1")
                .release("s1")
                .voter("s3", voter)
                .grant("s2");

        expect(SECOND_ETCD_MEMBER);
    }

    @Test
    void aWorkerThatIsDownOrNewlyCordonedIsOut() {
        history.start("1")
                .down("w9")
                .grant("w1")
                .release("w1")
                .healthy("w9")
                .cordoned("w8")
                .grant("w2");

        expect(BUDGET_EXCEEDED, BUDGET_EXCEEDED);
    }

    @Test
    void aTokenThatIsReleasedBeforeItsMarkClosesStillCounts() {
        history.start("1").grant("s1").marked("s1", "t-s1").release("s1").grant("s2");

        expect(SECOND_ETCD_MEMBER);
    }

    @Test
    void aSecondTokenOnANodeIsAViolationWhoeverGrantedTheFirst() {
        history.start("5").grant("w1", "w1").marked("w2", "foreign").grant("w2");

        expect(SECOND_TOKEN, SECOND_TOKEN);
    }

    @Test
    void aGrantOnAnUnhealthyNodeOrWithoutANodeWatchIsAViolation() {
        history.start("5").down("w1").grant("w1");
        history.watched = false;
        history.observe().grant("w2");

        expect(UNHEALTHY_NODE, GRANTED_BLIND);
    }

    @Test
    void anOlderCordonIsExemptUntilItIsLifted() {
        history.cordoned("w9")
                .start("1")
                .grant("w1")
                .release("w1")
                .healthy("w9")
                .grant("w2")
                .release("w2");
        expect();

        history.cordoned("w9").grant("w3");
        expect(BUDGET_EXCEEDED);
    }

    @Test
    void skipUnreadyExemptsTheWorkersThatWereDownAndNoServer() {
        history.down("w9").down("s3").start("1", true, Rollout.Baseline.NONE).grant("w1");
        expect();

        history.grant("s1");
        expect(SECOND_ETCD_MEMBER);
    }

    @Test
    void thePlannersOwnListOfExemptNodesIsNotTrusted() {
        history.down("w9")
                .start("2", false, new Rollout.Baseline(List.of("w8"), List.of("w9")))
                .cordoned("w8")
                .grant("w1");

        expect(BUDGET_EXCEEDED);
    }

    @Test
    void onlyAnOperatorsSkipExemptsAWorkerAndOnlyUntilItIsBack() {
        history.start("1")
                .down("w9")
                .skip("w9", ReasonCode.NOT_SELECTED)
                .grant("w1")
                .release("w1");
        history.skip("w9", ReasonCode.OPERATOR_REQUEST)
                .grant("w2")
                .release("w2")
                .healthy("w9")
                .grant("w3")
                .release("w3");
        history.down("w9").grant("w4");

        assertThat(report().violations()).extracting(Violation::tokenId).containsExactly("t-w1", "t-w4");
    }

    @Test
    void aGrantFromBeforeASkipDoesNotEndItsExemption() {
        ClusterRevision early = history.start("1").revision;
        history.down("w9")
                .skip("w9", ReasonCode.OPERATOR_REQUEST)
                .grantOn(early, "w1")
                .release("w1")
                .grant("w2");

        expect();
    }

    @Test
    void aNodeThatFailedDuringTheGrantIsAGapAndNoViolation() {
        ClusterRevision early = history.start("1").revision;
        history.down("s3").grantOn(early, "s1");

        expect();
        expectGaps(AuditGap.Kind.OVERTAKEN);
    }

    @Test
    void aRecoveryAfterTheDecisionDoesNotExcuseIt() {
        ClusterRevision early = history.start("1").down("s3").revision;
        history.healthy("s3").grantOn(early, "s1");

        expect(SECOND_ETCD_MEMBER);
    }

    @Test
    void theRevisionsOfAClusterThatWasAddedAgainAreKeptApart() {
        ClusterRevision old = history.start("1").down("s3").revision;
        history.revision = new ClusterRevision(EventHistory.START.plusSeconds(60), 0);
        history.healthy("s3").grantOn(old, "s1");

        expect(SECOND_ETCD_MEMBER);
    }

    @Test
    void anInheritedTokenCountsAndARestoreIsReported() {
        history.start("1")
                .add(new Event.RestoreDetected(history.about(null), "", 9, 4))
                .add(new Event.TokenInherited(history.about("w1"), "", "old", 9))
                .grant("w2");

        expect(BUDGET_EXCEEDED);
        expectGaps(AuditGap.Kind.RESTORE, AuditGap.Kind.UNRECORDED_GRANT);
        assertThat(report().gaps().getFirst().message()).contains("5 to 9");
    }

    @Test
    void anotherInstallationsTokenIsReportedOnce() {
        history.marked("w1", "theirs")
                .observe()
                .add(new Event.TokenInherited(history.about("w1"), "", "theirs", 9))
                .observe();

        expectGaps(AuditGap.Kind.UNRECORDED_GRANT);
    }

    @Test
    void withoutTheRolloutsStartThePolicyAndTheServersAreStillChecked() {
        history.policy = new Policy(Concurrency.of(2));
        history.down("w9").down("s3").grant("w1", "w2", "w3", "s1");

        expect(BUDGET_EXCEEDED, SECOND_ETCD_MEMBER);
        assertThat(report().gaps()).extracting(AuditGap::kind).hasSize(4).containsOnly(AuditGap.Kind.ROLLOUT_UNKNOWN);
        assertThat(report().fullyChecked()).isZero();
    }

    @Test
    void withoutABudgetSnapshotTheTokensAreStillChecked() {
        history.start("1").grantOn(null, "s1").grantOn(null, "s2");

        expect(SECOND_ETCD_MEMBER);
        expectGaps(AuditGap.Kind.NODES_UNKNOWN, AuditGap.Kind.NODES_UNKNOWN);
    }

    @Test
    void aTruncatedOrVeryOldSnapshotIsNotUsed() {
        ClusterRevision early = history.start("5").revision;
        history.omitted = 1;
        IntStream.range(0, ClusterAudit.MAX_SNAPSHOTS).forEach(unused -> history.observe());
        history.grantOn(early, "w1").grant("w2");

        expectGaps(AuditGap.Kind.NODES_UNKNOWN, AuditGap.Kind.NODES_UNKNOWN);
    }

    @Test
    void aStartWhoseSnapshotHasExpiredIsTrustedAndReportedAsAGap() {
        history.down("w9")
                .start("1", true, new Rollout.Baseline(List.of(), List.of("w9")))
                .observe()
                .grant("w1");
        history.events.subList(0, 2).clear();

        expect();
        expectGaps(AuditGap.Kind.NODES_UNKNOWN);
    }

    @Test
    void clustersAreAuditedSeparately() {
        history.start("1")
                .grant("s1")
                .events
                .addAll(new EventHistory("core").start("1").grant("s2").events);

        assertThat(report()).isEqualTo(new AuditReport(2, 2, 2, 0, 0, List.of(), List.of()));
    }

    @Test
    void earlierEventsCountAndAreNotReported() {
        history.start("1").grant("w1", "w2");
        Audit audit = new Audit(history.about(null).at());
        history.grant("w3").events.forEach(audit::replay);

        assertThat(audit.report().violations()).extracting(Violation::tokenId).containsExactly("t-w3");
        assertThat(audit.report().grants()).isOne();
    }

    @Test
    void allViolationsAreCountedAndTheFirstAreListed() {
        history.start("1").grant("w1");
        IntStream.rangeClosed(0, AuditReport.MAX_LISTED)
                .forEach(unused -> history.grant("w2").release("w2"));

        assertThat(report().violations()).hasSize(AuditReport.MAX_LISTED);
        assertThat(report().violationCount()).isEqualTo(AuditReport.MAX_LISTED + 1);
    }

    private AuditReport report() {
        return Audit.of(history.events);
    }

    private void expect(Violation.Kind... kinds) {
        assertThat(report().violations()).extracting(Violation::kind).containsExactly(kinds);
    }

    private void expectGaps(AuditGap.Kind... kinds) {
        assertThat(report().gaps()).extracting(AuditGap::kind).containsExactly(kinds);
    }
}
