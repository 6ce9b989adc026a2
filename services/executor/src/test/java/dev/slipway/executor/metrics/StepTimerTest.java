package dev.slipway.executor.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Requester;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.token.Token;
import dev.slipway.protocol.task.Report;
import dev.slipway.runtime.metrics.Telemetry;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.opentelemetry.api.trace.SpanContext;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StepTimerTest {
    private static final Set<String> OPEN = Set.of("t1");

    private final MeterRegistry meters = new SimpleMeterRegistry();
    private final StepTimer clock =
            StepTimer.sharing(new Telemetry(meters, Telemetry.none().tracer())).get();
    private final Token token = new Token(
            "t1",
            "c",
            "edge",
            "home",
            1,
            "w1",
            "w1",
            Token.Kind.ROLLOUT,
            "r-1",
            null,
            Requester.SLIPWAY,
            at(100),
            Duration.ZERO,
            null,
            null,
            null,
            TokenStep.CORDON,
            null,
            List.of(),
            null);

    @Test
    void eachStepLastsUntilTheNextAndTheLastUntilTheRelease() {
        clock.track(token, null, SpanContext.getInvalid());
        clock.advance(List.of(report(TokenStep.DRAIN)), OPEN, at(102));
        clock.track(token, report(TokenStep.DRAIN), SpanContext.getInvalid());
        clock.advance(List.of(report(TokenStep.DRAIN)), OPEN, at(110));
        clock.advance(List.of(report(TokenStep.ACT), report(TokenStep.VERIFY)), OPEN, at(130));
        clock.advance(List.of(), Set.of(), at(190));
        clock.advance(List.of(), Set.of(), at(500));

        assertThat(measured()).containsExactlyInAnyOrder("cordon 1x2.0", "drain 1x28.0", "act 1x0.0", "verify 1x60.0");
    }

    @Test
    void aReplicaThatTakesOverRepeatsNoStepAndGuessesNone() {
        clock.track(token, report(TokenStep.ACT), SpanContext.getInvalid());
        clock.advance(List.of(report(TokenStep.ACT), report(TokenStep.VERIFY)), OPEN, at(130));
        clock.advance(List.of(), Set.of(), at(140));

        assertThat(measured()).containsExactly("verify 1x10.0");
    }

    @Test
    void aPlannerWhoseClockIsAheadLosesNoStep() {
        clock.track(token, null, SpanContext.getInvalid());
        clock.advance(List.of(report(TokenStep.DRAIN)), OPEN, at(95));

        assertThat(measured()).containsExactly("cordon 1x0.0");
    }

    private Stream<String> measured() {
        return meters.get("slipway.step.duration").timers().stream()
                .filter(timer -> timer.count() > 0)
                .map(timer ->
                        timer.getId().getTag("step") + " " + timer.count() + "x" + timer.totalTime(TimeUnit.SECONDS));
    }

    private static Report.TokenProgress report(TokenStep step) {
        return new Report.TokenProgress("c", "t1", step, null, null, List.of(), 1, null);
    }

    private static Instant at(int second) {
        return Instant.ofEpochSecond(second);
    }
}
