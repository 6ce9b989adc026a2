package dev.slipway.gateway.web;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.contracts.rules.FreezeSpec;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.formats.text.Durations;
import dev.slipway.formats.text.UpgradeTargets;
import dev.slipway.gateway.refusal.ApiRefusal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds the specs of freezes, settings and policies from the web UI's forms. */
record RuleForms(FormFields fields) {
    FreezeSpec freeze(Instant now) {
        return ApiRefusal.unlessValid(() -> FreezeSpec.withDefaults(
                fields.text("name").orElse(null),
                clusters(),
                fields.read("until", "End", text -> endOf(text, now)).orElse(null),
                fields.text("reason").orElse(null)));
    }

    Version version() {
        return fields.read("version", "Version", Version::parse)
                .orElseThrow(() -> ApiRefusal.invalid("Version: give one"));
    }

    /** The result replaces all settings, so a request without the form's fields must not clear them. */
    FleetSettings settings() {
        if (!fields.values().keySet().containsAll(List.of("limits", "endOfLife"))) {
            throw ApiRefusal.invalid("the form is incomplete: open it again");
        }
        return ApiRefusal.unlessValid(() -> new FleetSettings(
                pairs("limits", "Clusters at once for each label", FormFields::wholeNumber),
                fields.isChecked("requireReason"),
                fields.isChecked("requireApproval"),
                pairs("endOfLife", "End of life", RuleForms::dateOf)));
    }

    UpgradePolicySpec policy() {
        String channel =
                fields.text("channel").orElseThrow(() -> ApiRefusal.invalid("Channel: give one, such as latest-patch"));
        Optional<String> after = fields.text("after");
        Optional<Duration> soak = fields.read("afterSoak", "Time in that ring", Durations::parse);
        if (after.isPresent() != soak.isPresent()) {
            throw ApiRefusal.invalid("Earlier ring: give both its policy and the time in it, or neither");
        }
        return ApiRefusal.unlessValid(() -> UpgradePolicySpec.withDefaults(
                fields.text("name").orElse(null),
                CampaignSpec.withDefaults(
                        null,
                        clusters(),
                        null,
                        RolloutSpec.of(UpgradeTargets.upgrade(channel, null)),
                        null,
                        null,
                        false,
                        null,
                        fields.read("concurrency", "Clusters at once", Concurrency::parse)
                                .orElse(null),
                        null,
                        null,
                        0,
                        null,
                        null),
                fields.text("maxMinor").orElse(null),
                fields.read("minAge", "Minimum age of a release", Durations::parse)
                        .orElse(null),
                after.map(policy -> new UpgradePolicySpec.Ring(policy, soak.orElseThrow()))
                        .orElse(null)));
    }

    private @Nullable Selector clusters() {
        return fields.read("clusters", "Clusters", Selector::parse).orElse(null);
    }

    private <T> Map<String, T> pairs(String name, String label, Function<String, T> parser) {
        Map<String, T> pairs = new HashMap<>();
        for (String pair : StartForm.words(fields.text(name).orElse(""))) {
            String[] parts = pair.split("=", -1);
            if (parts.length != 2
                    || pairs.put(parts[0], ApiRefusal.unlessValid(label + ": ", () -> parser.apply(parts[1])))
                            != null) {
                throw ApiRefusal.invalid(
                        label + ": expected KEY=VALUE once for each key, not '" + MessageText.excerpt(pair, 70) + "'");
            }
        }
        return pairs;
    }

    private static Instant endOf(String text, Instant now) {
        try {
            return Durations.tryParse(text)
                    .map(now::plus)
                    .orElseGet(() -> OffsetDateTime.parse(text).toInstant());
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException(
                    "expected a duration like 4h, or a time with its zone like 2030-01-31T08:00Z", e);
        }
    }

    private static LocalDate dateOf(String text) {
        try {
            return LocalDate.parse(text);
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException("expected a date like 2030-06-30", e);
        }
    }
}
