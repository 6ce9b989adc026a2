package dev.slipway.executor.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.protocol.task.Report;
import dev.slipway.protocol.task.Task;
import dev.slipway.runtime.tracing.LogContext;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WorkerTest {
    private final Semaphore signals = new Semaphore(0);
    private final Worker broken = new Worker(signals::release) {
        @Override
        protected boolean advance() {
            throw new IllegalStateException("hunter2");
        }
    };

    @AfterEach
    void stop() {
        broken.stop();
    }

    @Test
    void aFaultEndsAPreflightAtOnceAndQuotesNothing() throws InterruptedException {
        var survey = new Task.Preflight(
                "c", "s", RolloutSpec.of(new Action.RestartService(null)), List.of(), null, false, 0);

        var report = (Report.PreflightResult) firstReport(survey);

        assertThat(report.problem()).isNotNull().satisfies(problem -> {
            assertThat(problem.code()).isEqualTo(ReasonCode.INTERNAL_ERROR);
            assertThat(problem.message()).contains("IllegalStateException").doesNotContain("hunter2");
        });
        assertThat(signals.tryAcquire(4, TimeUnit.SECONDS)).isTrue();
        assertThat(broken.hasEnded()).isTrue();
    }

    @Test
    void otherWorkWaitsWithTheFaultAsItsReason() throws InterruptedException {
        var report = (Report.JobProgress) firstReport(new Task.LabelNode("c", "l", "w1", "uid", Map.of()));

        assertThat(report.isFinal()).isFalse();
        assertThat(report.waiting()).hasFieldOrPropertyWithValue("code", ReasonCode.INTERNAL_ERROR);
        assertThat(broken.hasEnded()).isFalse();
    }

    private Report firstReport(Task task) throws InterruptedException {
        broken.start(LogContext.NONE, (fault, latest) -> FaultReports.of(task, latest, fault));
        assertThat(signals.tryAcquire(20, TimeUnit.SECONDS)).isTrue();
        return broken.takeReport().orElseThrow();
    }
}
