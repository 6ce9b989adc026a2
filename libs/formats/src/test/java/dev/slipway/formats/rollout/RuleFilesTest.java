package dev.slipway.formats.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.contracts.rules.FreezeSpec;
import dev.slipway.formats.Given;
import dev.slipway.formats.rules.RuleDocuments;
import dev.slipway.formats.text.ScheduleSyntax;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RuleFilesTest {
    private static final String WHOLE = """
        apiVersion: slipway.dev/v1
        kind: UpgradePolicy
        metadata: {name: prod}
        spec:
          maxMinor: 1.30
          minAge: 7d
          after: {policy: staging, soak: 3d12h}
          campaign:
            clusters: env=prod
            rollout:
              action: {type: upgrade, channel: stable}
              schedule:
                windows:
                  - {weeksOfMonth: [first, last], days: [sat], start: 22:00, end: 4am, timeZone: local}
        ---
        apiVersion: slipway.dev/v1
        kind: UpgradePolicy
        metadata: {name: staging}
        spec:
          campaign: {clusters: env=staging, rollout: {action: {type: upgrade, channel: latest-patch}}}
        ---
        apiVersion: slipway.dev/v1
        kind: Freeze
        metadata: {name: holidays}
        spec:
          clusters: tier=shop
          until: 2027-01-04
          reason: each hour costs $MONEY
        ---
        apiVersion: slipway.dev/v1
        kind: FleetSettings
        spec:
          concurrencyPerLabel: {site: 1}
          requireReason: yes
          endOfLife: {v1.35: 2027-06-30}
        """;

    @Test
    void readsEachKindAndPutsAPolicyAfterTheOneThatItFollows() {
        RuleDocuments rules = read(WHOLE);
        assertThat(rules.policies())
                .extracting(UpgradePolicySpec::summary)
                .containsExactly(
                        "latest-patch, once 24h old", "stable up to v1.30, once 168h old, after 84h in staging");
        assertThat(rules.policies().getLast().campaign().rollout().schedule().windows())
                .containsExactly(ScheduleSyntax.window("first,last sat 22-4 local"));
        assertThat(rules.freezes())
                .containsExactly(new FreezeSpec(
                        "holidays",
                        Selector.parse("tier=shop"),
                        Instant.parse("2027-01-04T00:00:00Z"),
                        "each hour costs $MONEY"));
        assertThat(rules.settings())
                .isEqualTo(
                        new FleetSettings(Map.of("site", 1), true, false, Map.of("v1.35", LocalDate.of(2027, 6, 30))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "clusters: tier=shop", "clusters: env=prod"})
    void whatIsPrintedReadsBackTheSame(String leftOut) {
        RuleDocuments rules = read(WHOLE.replace(leftOut, ""));
        assertThat(read(RolloutWriter.yaml(rules.documents()))).isEqualTo(rules);
    }

    @Test
    void aPolicyFitsItsSchema() throws IOException {
        assertThat(FileSchema.committed("UpgradePolicy", UpgradePolicySpec.class)
                        .validate(
                                Json.MAPPER.valueToTree(read(WHOLE).documents().getLast())))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        kind: Freeze        | kind: Freze           | did you mean Freeze?
        minAge              | minage                | in.yaml:6: spec.minage: is not a field here; did you mean minAge?
        7d                  | 400d                  | must be from 0s to 365 days
        channel: stable     | version: v1.33.7+k3s1 | a policy's action is an upgrade to a channel
        {name: staging}     | {name: prod}          | an earlier document of this kind is named prod too
        policy: staging     | policy: prod          | in a circle, so none would ever go first: prod after prod
        clusters: tier=shop | clusters:             | spec.clusters: is empty; to select every cluster, leave it out
        clusters: env=prod  | clusters: ${ENV:=}    | spec.campaign.clusters: is empty
        2027-01-04          | 3d                    | is not a time: expected one like 2027-01-04
        reason: each        | # each                | a freeze needs a reason
        {name: holidays}    | {}                    | metadata.name: is required
        {site: 1}           | {site: 0}             | must be at least 1
        2027-06-30          | June                  | spec.endOfLife.v1.35: 'June' is not a date
        [first, last]       | [fifth]               | is not a week of the month
        weeksOfMonth: [first, last] | daysOfMonth: [1, last] | days of the month or on days of the week, not on both
        """)
    void refuses(String right, String wrong, String expectedError) {
        Given given = Given.text(WHOLE.replace(right, wrong));
        assertThat(given.errors()).singleElement().asString().contains(expectedError);
        assertThat(given.translation().rules().isEmpty()).isTrue();
    }

    @Test
    void aLongerCircleAndSecondSettingsAreRefused() {
        assertThat(Given.text(WHOLE.replace("  campaign: {", "  after: {policy: prod, soak: 1h}\n  campaign: {"))
                        .errors())
                .singleElement()
                .asString()
                .contains("prod after staging after prod");
        assertThat(Given.text(WHOLE + WHOLE.substring(WHOLE.lastIndexOf("---"))).errors())
                .singleElement()
                .asString()
                .contains("an installation has only one");
    }

    private static RuleDocuments read(String yaml) {
        Given given = Given.text(yaml);
        assertThat(given.errors()).isEmpty();
        return given.translation().rules();
    }
}
