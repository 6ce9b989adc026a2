package dev.slipway.planner.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.spec.SensitiveFields;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.state.PlannerState;
import dev.slipway.protocol.policy.JobPolicy;
import dev.slipway.protocol.task.Task;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PlaceholdersTest {

    private static final String JOB = """
            {%s "action": {"type": "job", "version": "1"},
             "pod": {"container": {"image": "example/patch:1", "env": [{"name": "TOKEN", "value": "hunter2"}]}},
             "groups": [{"name": "all", "labels": {"patched": "$(LATEST_HASH)"}}]}
            """;

    private final PlannerHarness harness = PlannerHarness.ofWorkers(3);

    @Test
    void aRolloutWhoseKeyIsLostPausesAndWritesNoLabel() {

        harness.start(spec("\"name\": \"patch\","));
        harness.upgrade(harness.out().getFirst());

        PlannerState state = harness.state;
        JsonNode stored = Json.MAPPER.valueToTree(harness.rollout());
        SensitiveFields.extract(stored);
        harness.state = new PlannerState(
                state.checkpoint(),
                List.of(Json.MAPPER.treeToValue(stored, Rollout.class)),
                state.nodes(),
                state.holds(),
                state.tokens(),
                state.tasks(),
                state.secrets(),
                state.hosts(),
                null,
                null);

        harness.answersLabels = false;
        harness.settle();

        assertThat(harness.rollout().cause().message()).contains("TOKEN", "placeholder");
        assertThat(harness.state.tokens()).isNotEmpty().allMatch(Token::isRecalled);
        assertThat(harness.state.tasks()).noneMatch(Task.LabelNode.class::isInstance);
    }

    @Test
    void aHashOfVariablesIsNotPutInALabelThatCouldNotBeHidden() {

        assertThat(JobPolicy.ANYTHING.refusal(spec("\"name\": \"patch\","))).isEmpty();
        assertThat(JobPolicy.ANYTHING.refusal(spec("")).orElseThrow().message()).contains("would publish a hash");
    }

    private static RolloutSpec spec(String name) {
        return Json.MAPPER.readValue(JOB.formatted(name), RolloutSpec.class);
    }
}
