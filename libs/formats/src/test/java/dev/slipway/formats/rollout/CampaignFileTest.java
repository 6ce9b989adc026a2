package dev.slipway.formats.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.formats.Given;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CampaignFileTest {
    private static final String WHOLE = """
            apiVersion: slipway.dev/v1
            kind: Campaign
            metadata: {name: spring}
            spec:
              clusters: {matchLabels: {env: prod}}
              clusterNames: [oslo, bergen]
              rollout:
                action: {type: upgrade, version: v1.33.7+rke2r3}
                workerConcurrency: 2
              versions: [v1.33.7+k3s1]
              canary: {selector: ring=first, soak: 2h}
              waves:
                - size: 10%
                - {name: europe, selector: region=eu, approval: true}
              concurrency: 20
              concurrencyPerLabel: {site: 1}
              soak: 30m
              maxFailures: 2
              expiresAfter: 336h
            """;

    @Test
    void everyFieldSurvivesBeingPrintedAndSentAndFitsTheSchema() throws IOException {
        CampaignSpec spec = read(WHOLE);
        Map<String, Object> printed = RolloutWriter.document(spec);

        assertThat(spec.waveNames()).containsExactly("canary", "wave-1", "europe", "rest");
        assertThat(spec.concurrencyPerLabel()).containsExactly(Map.entry("site", 1));
        assertThat(spec.maxFailures()).isEqualTo(2);
        assertThat(read(RolloutWriter.yaml(List.of(printed)))).isEqualTo(spec);
        assertThat(Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(spec), CampaignSpec.class))
                .isEqualTo(spec);
        assertThat(FileSchema.committed("Campaign", CampaignSpec.class).validate(Json.MAPPER.valueToTree(printed)))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kind: Campaign     | kind: Campain     | did you mean Campaign?
            maxFailures        | maxFailure        | in.yaml:18: spec.maxFailure: is not a field here; did you mean maxFailures?
            maxFailures: 2     | maxFailures: -1   | the failure limit must be 0 or more
            [oslo, bergen]     | []                | the list of cluster names is empty
            {site: 1}          | {site: 0}         | the limit for the label site must be at least 1
            {site: 1}          | {site: one}       | spec.concurrencyPerLabel.site: expected a whole number
            size: 10%          | size: 110%        | spec.waves[0].size: a concurrency must be from 1% to 100%
            name: europe       | name: canary      | two waves are named canary
            v1.33.7+k3s1       | v1.33.6+rke2r1    | one version for each distribution
            version: v1.33.7+rke2r3 | channel: stable | a channel serves both distributions
            type: upgrade,     | type: upgrade, image: mirror/up, | one upgrade image cannot serve two
            maxFailures: 2     | skipCanary: true  | cannot both have a canary and skip it
            {name: spring}     | {name: spring, cluster: a} | metadata.cluster: is not a field here
            """)
    void refuses(String right, String wrong, String expectedError) {
        Given given = Given.text(WHOLE.replace(right, wrong));

        assertThat(given.errors()).singleElement().asString().contains(expectedError);
        assertThat(given.translation().campaigns()).isEmpty();
    }

    private static CampaignSpec read(String yaml) {
        Given given = Given.text(yaml);
        assertThat(given.errors()).isEmpty();
        return given.translation().campaigns().getFirst();
    }
}
