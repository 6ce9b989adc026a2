package dev.slipway.gateway.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.contracts.campaign.CampaignAmendment;
import dev.slipway.contracts.spec.Amendment;
import dev.slipway.contracts.spec.DrainRule;
import dev.slipway.gateway.refusal.ApiRefusal;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleFormsTest {
    @Test
    void aFreezeEndsAfterADurationOrAtATimeWithItsZone() {
        assertThat(form("until", "4h").freeze(Instant.EPOCH).until()).isEqualTo("1970-01-01T04:00:00Z");
        assertThat(form("until", "2030-01-31T08:00+01:00").freeze(Instant.EPOCH).until())
                .isEqualTo("2030-01-31T07:00:00Z");
        assertThatThrownBy(() -> form("until", "2030-01-31").freeze(Instant.EPOCH))
                .hasMessageStartingWith("End: expected");
    }

    @Test
    void settingsAreReadAsPairsAndAnIncompleteFormClearsNothing() {
        assertThat(form("limits", "site=1, region=3").settings().concurrencyPerLabel())
                .isEqualTo(Map.of("site", 1, "region", 3));
        assertThatThrownBy(() -> new RuleForms(new FormFields(Map.of())).settings())
                .hasMessageContaining("incomplete");
    }

    @ParameterizedTest
    @CsvSource({
        "limits,site",
        "limits,site=many",
        "limits,site=1 site=2",
        "limits,site=0",
        "endOfLife,v1.31=soon",
        "endOfLife,latest=2030-01-01"
    })
    void aBadSettingIsRefused(String field, String typed) {
        assertThatThrownBy(() -> form(field, typed).settings()).isInstanceOf(ApiRefusal.class);
    }

    @Test
    void aRingNeedsItsTime() {
        assertThatThrownBy(() -> form("after", "staging").policy()).hasMessageStartingWith("Earlier ring:");
    }

    @Test
    void anAmendmentHasOnlyWhatWasFilledIn() {
        CampaignAmendment amendment = new AmendmentForm(new FormFields(Map.of(
                        "maxFailures",
                        "2",
                        "nodeTimeout",
                        " ",
                        "evictUnmanaged",
                        "no",
                        "ruleAction",
                        "leave",
                        "ruleNamespace",
                        "db")))
                .campaign();

        assertThat(amendment)
                .isEqualTo(new CampaignAmendment(
                        new Amendment(
                                null,
                                null,
                                null,
                                null,
                                false,
                                null,
                                List.of(new DrainRule(DrainRule.Treatment.LEAVE, "db", null, null))),
                        null,
                        2,
                        null));
        assertThatThrownBy(() -> new AmendmentForm(new FormFields(Map.of("ruleNamespace", "db"))).rollout())
                .hasMessageStartingWith("New drain rule:");
    }

    private static RuleForms form(String name, String value) {
        Map<String, String> typed =
                new HashMap<>(Map.of("reason", "why", "limits", "", "endOfLife", "", "channel", "stable"));
        typed.put(name, value);
        return new RuleForms(new FormFields(typed));
    }
}
