package dev.slipway.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.cli.Samples;
import dev.slipway.cli.exit.ExitCode;
import dev.slipway.cli.exit.Failure;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.rollout.Action;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutSpec;
import java.util.List;
import org.junit.jupiter.api.Test;

class BacklogTest {
    private static final RolloutSpec OTHER = RolloutSpec.of(new Action.Upgrade(Version.parse("v1.33.6+rke2r1"), null));

    @Test
    void theSameSpecIsCarriedOnWhateverIsQueuedBehindIt() {
        Rollout same = rollout("r-1", Samples.SPEC, Rollout.State.PAUSED);

        assertThat(Backlog.of(List.of(same, rollout("r-2", OTHER, Rollout.State.QUEUED)), Samples.SPEC))
                .isEqualTo(new Backlog(same, List.of(), List.of()));
    }

    @Test
    void anotherSpecIsRefusedWithHowToAbortIt() {
        Backlog backlog = Backlog.of(List.of(rollout("r-2", OTHER, Rollout.State.RUNNING)), Samples.SPEC);

        assertThatThrownBy(() -> backlog.requireNoOther(List.of(), words -> "slipway " + words))
                .isInstanceOfSatisfying(Failure.class, failure -> {
                    assertThat(failure.exitCode()).isEqualTo(ExitCode.BAD_INPUT);
                    assertThat(failure.remedy().orElseThrow()).contains("slipway rollout abort r-2");
                });
    }

    @Test
    void oneThatIsBeingAbortedIsNeitherCarriedOnNorInTheWay() {
        assertThat(Backlog.of(List.of(rollout("r-1", Samples.SPEC, Rollout.State.ABORTING)), Samples.SPEC))
                .isEqualTo(new Backlog(null, List.of(), List.of()));
    }

    private static Rollout rollout(String id, RolloutSpec spec, Rollout.State state) {
        return Samples.rollout(id, spec, state, new Rollout.Progress(1, 0, 0, 0, 0), 1);
    }
}
