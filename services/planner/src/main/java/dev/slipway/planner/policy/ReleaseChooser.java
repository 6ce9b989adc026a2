package dev.slipway.planner.policy;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.policy.ChannelHistory;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.contracts.policy.UpgradePolicySpec;
import dev.slipway.contracts.spec.ChannelNames;
import dev.slipway.planner.preflight.VersionChecks;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the newest release that one policy allows a cluster. An instance serves one decision. */
final class ReleaseChooser {
    /**
     * The result for one cluster.
     *
     * @param target absent if no release is allowed yet
     * @param obstacle why a newer release is not allowed, or why the channel is unresolved
     * @param resolved whether the channel has ever answered
     */
    record Choice(@Nullable Version target, @Nullable Reason obstacle, boolean resolved) {}

    private final MutablePolicies state;
    private final ChannelTracker channels;
    private final UpgradePolicy policy;
    private final UpgradePolicySpec spec;

    /** A fleet runs only a handful of versions. */
    private final Map<Version, Choice> choices = new HashMap<>();

    ReleaseChooser(MutablePolicies state, ChannelTracker channels, UpgradePolicy policy) {
        this.state = state;
        this.channels = channels;
        this.policy = policy;
        this.spec = policy.spec();
    }

    /** {@code running} is the newest version on the cluster's nodes. */
    Choice choose(Version running) {
        return choices.computeIfAbsent(running, this::compute);
    }

    private Choice compute(Version running) {
        String channel = spec.channel().equals(ChannelNames.LATEST_PATCH) ? running.minorName() : spec.channel();
        List<Optional<ChannelHistory>> sources = new ArrayList<>(List.of(channels.follow(channel, running)));
        // Once the channel has moved past the ceiling, only the ceiling's own channel names further patches.
        if (sources.getFirst()
                .map(ChannelHistory::latest)
                .filter(latest -> !spec.isWithinCeiling(latest))
                .isPresent()) {
            sources.add(channels.follow(requireNonNull(spec.maxMinor()), running));
        }
        Reason problem = sources.getLast().map(ChannelHistory::problem).orElse(null);
        if (sources.getLast().map(ChannelHistory::latest).isEmpty()) {
            return new Choice(null, problem, false);
        }
        Reason obstacle = null;
        for (Version release : sources.stream()
                .flatMap(Optional::stream)
                .flatMap(ReleaseChooser::notWithdrawn)
                .filter(spec::isWithinCeiling)
                .distinct()
                .sorted(Comparator.reverseOrder())
                .toList()) {
            Optional<Reason> objection = objectionTo(release);
            if (objection.isEmpty()) {
                return new Choice(release, obstacle != null ? obstacle : problem, true);
            }
            if (obstacle == null && release.asReported().compareTo(running) > 0) {
                obstacle = objection.get();
            }
        }
        return new Choice(null, obstacle != null ? obstacle : problem, true);
    }

    /** A channel that has gone back has withdrawn what it named meanwhile. The release keeps its age for when the channel returns to it. */
    private static Stream<Version> notWithdrawn(ChannelHistory history) {
        return history.releases().stream()
                .map(ChannelHistory.Release::version)
                .filter(release -> release.compareTo(requireNonNull(history.latest())) <= 0);
    }

    private Optional<Reason> objectionTo(Version release) {
        PolicyInput input = state.input();
        return input.rules()
                .refusalOf(Stream.of(release))
                .or(() -> VersionChecks.denial(
                                release,
                                input.versionRules()
                                        .plus(spec.campaign().rollout().versionRules()))
                        .map(denial -> Reason.of(denial.code(), denial.message())))
                .or(() -> pinAgainst(release, policy.name()))
                .or(() -> tooNew(release))
                .or(() -> Optional.ofNullable(spec.after())
                        .flatMap(ring -> pinAgainst(release, ring.policy()).or(() -> unproven(release, ring))));
    }

    private Optional<Reason> tooNew(Version release) {
        Instant oldEnough = channels.firstSeen(release).plus(spec.minAge());
        return state.hasReached(oldEnough)
                ? Optional.empty()
                : Optional.of(Reason.of(
                        ReasonCode.RELEASE_TOO_NEW,
                        release + " will be " + MessageText.duration(spec.minAge()) + " old at "
                                + oldEnough.truncatedTo(ChronoUnit.SECONDS)));
    }

    private Optional<Reason> pinAgainst(Version release, String ofPolicy) {
        return state.clustersOf(ofPolicy).stream()
                .filter(known -> Pins.speaksAgainst(known, release))
                .findFirst()
                .map(known -> Reason.of(
                                ReasonCode.RELEASE_UNPROVEN,
                                release + " is held back, because " + known.clusterName() + " is pinned over it: "
                                        + requireNonNull(known.pin()).reason().message())
                        .about(ObjectRef.cluster(known.clusterName()))
                        .withRemedy("if the release is not at fault, run `slipway policy unpin " + ofPolicy
                                + "`, or pin that cluster for a reason of your own"));
    }

    private Optional<Reason> unproven(Version release, UpgradePolicySpec.Ring ring) {
        Optional<UpgradePolicy.Trial> trial = state.policy(ring.policy()).stream()
                .flatMap(earlier -> earlier.trials().stream())
                .filter(each -> each.version().equals(release.asReported()))
                .findFirst();
        Optional<Instant> provenAt = trial.flatMap(each -> Optional.ofNullable(each.since())
                .map(since -> since.plus(ring.soak()).minus(each.before())));
        if (provenAt.map(state::hasReached)
                .orElseGet(() -> trial.filter(each -> each.before().compareTo(ring.soak()) >= 0)
                        .isPresent())) {
            return Optional.empty();
        }
        String progress = provenAt.map(at -> "which it will have at " + at.truncatedTo(ChronoUnit.SECONDS))
                .orElse("and that time counts only once its upgrade is complete and a cluster is healthy on it");
        return Optional.of(Reason.of(
                ReasonCode.RELEASE_UNPROVEN,
                ring.policy() + " must first run " + release + " for " + MessageText.duration(ring.soak()) + ", "
                        + progress));
    }
}
