package dev.slipway.contracts.policy;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Validation;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A standing rule that keeps clusters on a release channel. Only {@code name} and {@code campaign} are required.
 *
 * @param campaign the campaign to run. It selects the policy's clusters, and its action is an upgrade to a channel
 * @param maxMinor the newest minor to install, such as {@code v1.34}
 * @param minAge how long ago Slipway must have first seen a release; defaults to 24 hours
 * @param after the policy whose clusters must run a release first
 */
public record UpgradePolicySpec(
        @Nullable String name,
        CampaignSpec campaign,
        @Nullable String maxMinor,
        Duration minAge,
        @Nullable Ring after) {
    private static final String CAMPAIGN_PREFIX = "policy-";
    private static final int MAX_NAME_LENGTH = 63 - CAMPAIGN_PREFIX.length();
    private static final Duration MAX_WAIT = Duration.ofDays(365);

    /**
     * The ring that goes first.
     *
     * @param soak how long its clusters must have run a release
     */
    public record Ring(String policy, Duration soak) {
        public Ring {
            Validation.name("a policy's name", policy);
            checkWait("the time that the earlier ring must run a release", soak);
        }
    }

    public UpgradePolicySpec {
        Validation.name("a policy's name", name);
        if (name != null && name.length() > MAX_NAME_LENGTH) {
            throw new IllegalArgumentException("a policy's name may have " + MAX_NAME_LENGTH + " characters at most");
        }
        maxMinor = maxMinor == null || maxMinor.startsWith("v") ? maxMinor : "v" + maxMinor;
        Version.checkMinorName(maxMinor);
        checkWait("a release's minimum age", minAge);
    }

    @JsonCreator
    public static UpgradePolicySpec withDefaults(
            @Nullable String name,
            @Nullable CampaignSpec campaign,
            @Nullable String maxMinor,
            @Nullable Duration minAge,
            @Nullable Ring after) {
        if (campaign == null) {
            throw new IllegalArgumentException("a policy needs a campaign");
        }
        return new UpgradePolicySpec(name, campaign, maxMinor, requireNonNullElse(minAge, Duration.ofDays(1)), after);
    }

    /** Throws {@link IllegalArgumentException} unless a policy can run this spec. */
    public UpgradePolicySpec validated() {
        RolloutSpec rollout = campaign.rollout();
        if (name == null) {
            throw new IllegalArgumentException("a policy needs a name");
        } else if (!(rollout.action() instanceof Action.Upgrade)
                || rollout.action().unresolvedChannel().isEmpty()) {
            throw new IllegalArgumentException(
                    "a policy's action is an upgrade to a channel, such as latest-patch or stable; for one version, run a campaign");
        } else if (!rollout.selector().equals(Selector.EVERYTHING)
                || !rollout.groups().isEmpty()) {
            throw new IllegalArgumentException(
                    "a policy upgrades whole clusters, so its rollout takes no selector and no groups");
        } else if (campaign.name() != null || rollout.name() != null) {
            throw new IllegalArgumentException("a policy names its campaigns itself");
        } else if (campaignToRun().rollout().waives(ReasonCode.VERSION_DENIED)) {
            throw new IllegalArgumentException(
                    "a policy cannot waive version-denied for releases that are still to come");
        }
        return this;
    }

    public UpgradePolicySpec withName(String other) {
        return new UpgradePolicySpec(other, campaign, maxMinor, minAge, after);
    }

    public String channel() {
        return campaign.rollout().action().unresolvedChannel().orElseThrow();
    }

    /** A cluster may be several minors behind, so the rollouts always follow an upgrade path. */
    public CampaignSpec campaignToRun() {
        return campaign.withNameAndRollout(
                CAMPAIGN_PREFIX + name,
                campaign.rollout().toBuilder().route(true).build());
    }

    public boolean isWithinCeiling(Version release) {
        return maxMinor == null || release.minorsBehind(Version.parse(maxMinor + ".0")) >= 0;
    }

    /** Returns a phrase such as {@code stable up to v1.34, once 168h old}. */
    public String summary() {
        return channel()
                + (maxMinor == null ? "" : " up to " + maxMinor)
                + (minAge.isZero() ? "" : ", once " + MessageText.duration(minAge) + " old")
                + (after == null ? "" : ", after " + MessageText.duration(after.soak) + " in " + after.policy);
    }

    private static void checkWait(String what, Duration wait) {
        if (wait.isNegative() || wait.compareTo(MAX_WAIT) > 0) {
            throw new IllegalArgumentException(what + " must be from 0s to 365 days");
        }
    }
}
