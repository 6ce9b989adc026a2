package dev.slipway.contracts.campaign;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.spec.Amendment;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A change to a campaign that was already accepted. A field that is left out stays as it is.
 *
 * @param rollout applies to the campaign's unfinished rollouts, and to those that it starts later
 */
public record CampaignAmendment(
        @Nullable Amendment rollout,
        @Nullable Concurrency concurrency,
        @Nullable Integer maxFailures,
        @Nullable Duration patience) {
    public static final CampaignAmendment NONE = new CampaignAmendment(null, null, null, null);

    public CampaignAmendment {
        rollout = Amendment.NONE.equals(rollout) ? null : rollout;
    }

    /** Combines two amendments, of which the later one wins. */
    public CampaignAmendment then(CampaignAmendment later) {
        return new CampaignAmendment(
                ofRollouts().then(later.ofRollouts()),
                later.concurrency != null ? later.concurrency : concurrency,
                later.maxFailures != null ? later.maxFailures : maxFailures,
                later.patience != null ? later.patience : patience);
    }

    /** Throws {@link IllegalArgumentException} if the result is not a valid spec. */
    public CampaignSpec appliedTo(CampaignSpec spec) {
        return CampaignSpecBuilder.builder(spec)
                .rollout(ofRollouts().appliedTo(spec.rollout()))
                .concurrency(requireNonNullElse(concurrency, spec.concurrency()))
                .maxFailures(requireNonNullElse(maxFailures, spec.maxFailures()))
                .patience(requireNonNullElse(patience, spec.patience()))
                .build();
    }

    /** Describes each field that changes, with the value that it replaces. */
    public List<String> changesTo(CampaignSpec before) {
        return Stream.of(
                        MessageText.change("concurrency", before.concurrency(), concurrency),
                        MessageText.change("maxFailures", before.maxFailures(), maxFailures),
                        MessageText.change("patience", before.patience(), patience),
                        ofRollouts().changesTo(before.rollout()).stream())
                .flatMap(Function.identity())
                .toList();
    }

    public boolean changesOnlyTimeouts() {
        return concurrency == null && maxFailures == null && ofRollouts().changesOnlyTimeouts();
    }

    public Amendment ofRollouts() {
        return requireNonNullElse(rollout, Amendment.NONE);
    }
}
