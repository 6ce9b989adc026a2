package dev.slipway.formats.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.schedule.Window;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.formats.Given;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class RolloutFileTest {

    private static final String WHOLE = """
        apiVersion: slipway.dev/v1
        kind: Rollout
        metadata: {name: monthly, cluster: edge-1}
        spec:
          action: {type: upgrade, channel: latest-patch}
          revision: costs $$X
          selector: {matchExpressions: [{key: pool, operator: In, values: ["", a]}]}
          workerConcurrency: 25% rounded up
          skipUnready: true
          settle: PT30S
          drain: {timeout: 1h30m, gracePeriod: 0s}
          waivers: [{check: skipped-minor, reason: tested in $STAGING}]
          hooks:
            approval: true
            preDrain: [{name: example.com/backup, timeout: 5m}]
          schedule:
            windows: [{days: [sat, Sunday], start: 22:00, end: 4am, timeZone: UTC}]
            freezes: [{from: 2026-12-20, to: 2027-01-03, reason: holidays}]
            soak: 10m
          jobs: {registry: mirror.example.com, pullSecrets: [mirror], prePull: [rancher/hardened-etcd:v3.5.26]}
          groups:
            - {name: canary, only: workers, selector: canary, hooks: {}, labels: {stage: "no"}}
            - {name: rest, concurrency: 3, pod: {container: {env: [{name: DEBUG, value: "true"}]}}}
        """;

    @Test
    void everyFieldSurvivesBeingPrinted() {
        RolloutSpec spec = Given.text(WHOLE).spec();

        assertThat(spec.revision()).isEqualTo("costs $X");
        assertThat(spec.schedule().windows()).map(Window::toString).containsExactly("sat,sun 22:00-04:00 UTC");
        assertThat(spec.effectiveGroups())
                .map(terms -> terms.hooks().approval())
                .containsExactly(false, true);
    }

    @Test
    void theAnnotationOfACustomResourceNamesTheClusterToo() {
        assertThat(Given.text(WHOLE.replace("cluster: edge-1", "annotations: {slipway.dev/cluster: edge-2}"))
                        .translation()
                        .rollouts()
                        .getFirst()
                        .cluster())
                .isEqualTo("edge-2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        type: upgrade          | type: upgarde     | in.yaml:5: spec.action.type: expected one of upgrade, restart-service, rotate-certificates, revert, job; did you mean upgrade?
        channel: latest-patch  | version: stable   | if it names a channel, give it as one
        channel: latest-patch  | channel: "https://me:hunter2@example.com/a" | no user or query
        skipUnready            | skipUnredy        | in.yaml:9: spec.skipUnredy: is not a field here; did you mean skipUnready?
        soak: 10m              | soak: 600         | '600' is not a duration
        name: rest             | name: canary      | two groups are named canary
        name: monthly          | labels: {}        | metadata.name: is required
        skipUnready: true      | secretFacts: {}   | spec.secretFacts: is not a field here
        {name: example.com/backup, | {             | spec.hooks.preDrain[0].name: is required
        """)
    void refuses(String right, String wrong, String expectedError) {
        assertThat(Given.text(WHOLE.replace(right, wrong)).errors())
                .singleElement()
                .asString()
                .contains(expectedError)
                .doesNotContain("hunter2");
    }

    @Test
    void theCommittedSchemaIsThatOfTheRecordsAndTakesWhatIsPrinted() throws IOException {
        var schema = FileSchema.committed("Rollout", RolloutSpec.class);
        for (String text : List.of(WHOLE, Given.PAIR)) {
            ObjectNode printed = Json.MAPPER.valueToTree(
                    RolloutWriter.document("edge", Given.text(text).spec()));
            assertThat(schema.validate(printed)).isEmpty();
            printed.withObject("spec").put("skipUnredy", true);
            assertThat(schema.validate(printed)).hasSize(1);
        }
    }
}
