package dev.slipway.formats.rollout;

import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.formats.yaml.YamlField;
import java.util.Optional;

/** Reads a {@code Campaign}. */
public final class CampaignReader {
    public static final String KIND = "Campaign";

    /** A campaign that the input asks for, and the document that it comes from. */
    public record Found(CampaignSpec spec, YamlField document) {}

    private CampaignReader() {}

    public static Optional<Found> read(YamlField document) {
        int before = document.errors();
        YamlField name = RolloutReader.nameOf(document).required();
        Optional<String> given = name.text();
        return RolloutReader.part(document.get("spec").required(), CampaignSpec.class)
                .flatMap(spec -> name.build(
                        before,
                        () -> new Found(spec.withNameAndRollout(given.orElseThrow(), spec.rollout()), document)));
    }
}
