package dev.slipway.executor.job;

import static dev.slipway.executor.job.Reported.CREATED;
import static dev.slipway.executor.job.Reported.active;
import static dev.slipway.executor.job.Reported.creating;
import static dev.slipway.executor.job.Reported.event;
import static dev.slipway.executor.job.Reported.exited;
import static dev.slipway.executor.job.Reported.neverStarted;
import static dev.slipway.executor.job.Reported.pastItsDeadline;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.executor.procedure.JobFacts;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobStatusTest {

    @Test
    void aPodThatIsStuckCreatingIsExplainedByItsLatestFailure() {
        JobStatus status = active(
                List.of(creating()),
                event(9, "FailedCreatePodSandBox", "no pause image"),
                event(1, "FailedMount", "no such folder"),
                event(10, "DNSConfigForming", "too many name servers"));

        assertThat(status.facts().detail()).isEqualTo("no pause image");
    }

    @Test
    void aFailureThatThePodHasGotPastExplainsNothing() {
        JobStatus status = active(
                List.of(creating()),
                event(1, "FailedCreatePodSandBox", "no pause image"),
                event(9, "Pulling", "image"));

        assertThat(status.facts().detail()).isEmpty();
    }

    @Test
    void eventsAreWantedOnlyForAPodThatHasBeenPendingForAWhile() {
        JobPods pending = active(List.of(creating())).pods();

        assertThat(pending.slowToStart(CREATED.plusSeconds(4))).isEmpty();
        assertThat(pending.slowToStart(CREATED.plusSeconds(5))).isPresent();
        assertThat(active(List.of(neverStarted())).pods().slowToStart(CREATED.plusSeconds(60)))
                .isEmpty();
    }

    @Test
    void theExitCodeThatAKubeletMakesUpHidesNoRealCause() {
        JobFacts afterAFailure = pastItsDeadline(exited(7, "Error", "disk is full"), neverStarted())
                .facts();

        assertThat(afterAFailure.detail()).isEqualTo("exit code 7, disk is full");
        assertThat(afterAFailure.log()).containsExactly("disk is full");
        assertThat(pastItsDeadline(neverStarted()).facts().detail()).isEqualTo("past its deadline");
    }

    @Test
    void aJobThatHasFailedIsAheadOfPodsThatHaveNot() {
        assertThat(pastItsDeadline(creating()).isAheadOfItsPods()).isTrue();
        assertThat(pastItsDeadline(exited(7, "Error", "disk is full")).isAheadOfItsPods())
                .isFalse();
        assertThat(active(List.of(creating())).isAheadOfItsPods()).isFalse();
    }
}
