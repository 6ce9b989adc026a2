package dev.slipway.contracts.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.Json;
import java.util.List;
import org.junit.jupiter.api.Test;

class PolicyPatchTest {
    private static final String MAY = "{'from': '2026-05-01'}";
    private static final String JUNE = "{'from': '2026-06-01'}";
    private static final String JULY = "{'from': '2026-07-01'}";

    private Policy policy = Policy.NONE;

    @Test
    void aMissingFieldStaysAndANullOneIsCleared() {
        apply(
                "{'maxWorkersOut': 2, 'runPlansIn': 'plans', 'windows': [{'start': '01:00', 'end': '02:00'}], 'freezes': ["
                        + MAY + "]}");
        Policy full = policy;

        apply("{}");
        apply("{'windows': null, 'freezes': null}");
        assertThat(policy).isEqualTo(full);

        apply("{'maxWorkersOut': null}");
        assertThat(policy)
                .isEqualTo(new Policy(
                        null,
                        "plans",
                        full.windows(),
                        full.freezes(),
                        null,
                        null,
                        null,
                        List.of(),
                        List.of(),
                        List.of(),
                        null));

        apply("{'runPlansIn': null, 'windows': [], 'freezes': []}");
        assertThat(policy).isEqualTo(Policy.NONE);
    }

    @Test
    void aFleetLiftsOnlyTheFreezesThatItSet() {
        apply("{'addFreezes': [" + MAY + "]}");
        apply("{'fleetFreezes': {'eu': [" + MAY + "," + JUNE + "," + JULY + "]}}");
        apply("{'fleetFreezes': {'shops': [" + JULY + "]}}");
        assertThat(frozenMonths()).containsExactly(5, 6, 7);

        apply("{'fleetFreezes': {'eu': []}}");
        assertThat(frozenMonths()).containsExactly(5, 7);

        apply("{'fleetFreezes': {'shops': []}}");
        assertThat(frozenMonths()).containsExactly(5);
        assertThat(policy.fleetFreezes()).isNull();
    }

    @Test
    void aFreezeThatIsAlsoSetByHandOutlastsItsFleet() {
        apply("{'fleetFreezes': {'eu': [" + MAY + "]}}");
        apply("{'addFreezes': [" + MAY + "]}");
        apply("{'fleetFreezes': {'eu': []}}");

        assertThat(frozenMonths()).containsExactly(5);
    }

    @Test
    void aPolicyThatWasReadCanBeSentBackWithOrWithoutAFreeze() {
        apply("{'addFreezes': [" + MAY + "], 'fleetFreezes': {'eu': [" + JUNE + "]}}");
        Policy read = policy;

        apply(Json.MAPPER.writeValueAsString(read));
        assertThat(policy).isEqualTo(read);

        apply("{'freezes': [" + MAY + "], 'fleetFreezes': {'eu': [" + JUNE + "]}}");
        assertThat(frozenMonths()).containsExactly(5);
    }

    /** Round-trips the patch through JSON twice, as happens between a request and the inventory. */
    private void apply(String json) {
        PolicyPatch asked = Json.MAPPER.readValue(json.replace('\'', '"'), PolicyPatch.class);
        policy = Json.MAPPER
                .readValue(Json.MAPPER.writeValueAsString(asked), PolicyPatch.class)
                .appliedTo(policy);
    }

    private List<Integer> frozenMonths() {
        return policy.freezes().stream()
                .map(freeze -> freeze.from().getMonthValue())
                .toList();
    }
}
