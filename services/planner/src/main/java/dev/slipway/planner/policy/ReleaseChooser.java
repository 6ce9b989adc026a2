package dev.slipway.planner.policy;

import static java.util.Objects.requireNonNull;

import dev.slipway.contracts.MessageText;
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
import java.util.function.Function;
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

    private final Map<List<Version>, Boolean> retracted = new HashMap<>();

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

    /** Whether a release that a campaign was started for has been denied, pinned against or withdrawn since. */
    boolean isRetracted(Version release, Version running) {
        return retracted.computeIfAbsent(
                List.of(release, running),
                unused -> vetoOf(release).isPresent()
                        || sourcesFor(running).stream()
                                .flatMap(Optional::stream)
                                .anyMatch(history -> history.releases().stream()
                                                .anyMatch(
                                                        named -> named.version().equals(release))
                                        && notWithdrawn(history).noneMatch(release::equals)));
    }

    /** Chooses a release of a minor that an upgrade path passes through. No ring has to run it first, because the earlier ring may never be on that minor. */
    Choice chooseHop(String minor, Version running) {
        return newestOf(
                List.of(channels.follow(minor, running)),
                running,
                release -> vetoOf(release).or(() -> tooNew(release)));
    }

    private Choice compute(Version running) {
        return newestOf(
                sourcesFor(running),
                running,
                release -> vetoOf(release)
                        .or(() -> tooNew(release))
                        .or(() -> Optional.ofNullable(spec.after()).flatMap(ring -> unproven(release, running, ring))));
    }

    private List<Optional<ChannelHistory>> sourcesFor(Version running) {
        String channel = spec.channel().equals(ChannelNames.LATEST_PATCH) ? running.minorName() : spec.channel();
        List<Optional<ChannelHistory>> sources = new ArrayList<>(List.of(channels.follow(channel, running)));
        // Once the channel has moved past the ceiling, only the ceiling's own channel names further patches.
        if (sources.getFirst()
                .map(ChannelHistory::latest)
                .filter(latest -> !spec.isWithinCeiling(latest))
                .isPresent()) {
            sources.add(channels.follow(requireNonNull(spec.maxMinor()), running));
        }
        return sources;
    }

    private Choice newestOf(
            List<Optional<ChannelHistory>> sources, Version running, Function<Version, Optional<Reason>> objectionTo) {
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
            Optional<Reason> objection = objectionTo.apply(release);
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

    /** Returns an objection that waiting does not remove. */
    private Optional<Reason> vetoOf(Version release) {
        PolicyInput input = state.input();
        return input.rules()
                .refusalOf(Stream.of(release))
                .or(() -> VersionChecks.denial(
                                release,
                                input.versionRules()
                                        .plus(spec.campaign().rollout().versionRules()))
                        .map(denial -> Reason.of(denial.code(), denial.message())))
                .or(() -> pinAgainst(release, policy.name()))
                .or(() -> Optional.ofNullable(spec.after()).flatMap(ring -> pinAgainst(release, ring.policy())));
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

    /** The message names no cluster, because its reader may be limited to other clusters. */
    private Optional<Reason> pinAgainst(Version release, String ofPolicy) {
        return state.clustersOf(ofPolicy).stream()
                .filter(known -> Pins.speaksAgainst(known, release))
                .findFirst()
                .map(
                        known -> Reason.of(
                                        ReasonCode.RELEASE_UNPROVEN,
                                        release + " is held back, because a cluster of the policy " + ofPolicy
                                                + " is pinned over it")
                                .withRemedy(
                                        "see `slipway policy show " + ofPolicy
                                                + "`. If the release is not at fault, unpin that cluster, or pin it for a reason of your own"));
    }

    private Optional<Reason> unproven(Version release, Version running, UpgradePolicySpec.Ring ring) {
        List<UpgradePolicy.Trial> trials =
                state.policy(ring.policy()).map(UpgradePolicy::trials).orElse(List.of());
        Optional<UpgradePolicy.Trial> trial = trials.stream()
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
        Reason reason = Reason.of(
                ReasonCode.RELEASE_UNPROVEN,
                ring.policy() + " must first run " + release + " for " + MessageText.duration(ring.soak()) + ", "
                        + progress);
        return trials.stream()
                .filter(each -> each.since() == null
                        && each.before().compareTo(ring.soak()) < 0
                        && each.version().distribution() == running.distribution()
                        && each.version().compareTo(running) > 0
                        && each.version().compareTo(release.asReported()) < 0)
                .findFirst()
                .map(cutShort -> reason.withRemedy(ring.policy() + " left " + cutShort.version()
                        + " before that time was up. If releases come this often, none will pass, so shorten the time"))
                .or(() -> Optional.of(reason));
    }
}
