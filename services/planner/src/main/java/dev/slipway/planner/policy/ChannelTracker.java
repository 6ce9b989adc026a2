package dev.slipway.planner.policy;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.ShortId;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.Distribution;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.policy.ChannelHistory;
import dev.slipway.contracts.policy.UpgradePolicy;
import dev.slipway.contracts.spec.Action;
import dev.slipway.protocol.task.ChannelQuery;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Has the executor resolve the channels that the policies follow, and records when each release was first seen. An instance serves one decision. */
final class ChannelTracker {
    private static final int MAX_RELEASES = 50;
    private static final Duration RETRY_INTERVAL = Duration.ofMinutes(1);

    private final MutablePolicies state;
    private final Map<String, ChannelHistory> histories = new TreeMap<>();
    private final Map<List<Object>, Optional<ChannelHistory>> followed = new HashMap<>();
    private final Map<String, ChannelQuery> queries = new TreeMap<>();

    ChannelTracker(MutablePolicies state, List<ChannelHistory> stored) {
        this.state = state;
        stored.forEach(history -> histories.put(history.key(), history));
    }

    /** Returns what the channel has named for this version's distribution, or empty until its first answer. A channel is polled only while every decision asks for it. */
    Optional<ChannelHistory> follow(String channel, Version running) {
        return followed.computeIfAbsent(List.of(channel, running.distribution()), unused -> poll(channel, running));
    }

    /** A release is as old as its first sighting on any channel. */
    Instant firstSeen(Version release) {
        return histories.values().stream()
                .flatMap(history -> history.releases().stream())
                .filter(seen -> seen.version().equals(release))
                .map(ChannelHistory.Release::firstSeen)
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }

    List<ChannelHistory> histories() {
        return List.copyOf(histories.values());
    }

    List<ChannelQuery> queries() {
        return List.copyOf(queries.values());
    }

    private Optional<ChannelHistory> poll(String channel, Version running) {
        String key = ChannelHistory.keyOf(running.distribution(), channel);
        ChannelHistory before = histories.get(key);
        String id =
                "q-" + ShortId.of(key, before == null ? "" : before.checkedAt().toString());
        state.input().answers().stream()
                .filter(answer -> answer.id().equals(id))
                .findFirst()
                .ifPresent(answer -> histories.put(key, updated(before, channel, running.distribution(), answer)));
        Optional<ChannelHistory> history = Optional.ofNullable(histories.get(key));
        if (history.map(known -> state.hasReached(nextPoll(known))).orElse(true)) {
            queries.put(
                    id, new ChannelQuery(UpgradePolicy.OWNER, id, new Action.Upgrade(null, channel, null), running));
        }
        return history;
    }

    private Instant nextPoll(ChannelHistory history) {
        Duration interval = state.input().pollInterval();
        return history.checkedAt()
                .plus(history.problem() != null && RETRY_INTERVAL.compareTo(interval) < 0 ? RETRY_INTERVAL : interval);
    }

    private ChannelHistory updated(
            @Nullable ChannelHistory before, String channel, Distribution distribution, ChannelQuery.Answer answer) {
        Version earlier = before == null ? null : before.latest();
        List<ChannelHistory.Release> releases = new ArrayList<>(before == null ? List.of() : before.releases());
        Version named = answer.action()
                .target()
                .filter(version -> version.distribution() == distribution)
                .orElse(null);
        if (named == null) {
            Reason problem = requireNonNullElse(
                    answer.problem(),
                    Reason.of(
                            ReasonCode.WRONG_DISTRIBUTION,
                            "the channel " + channel + " names no release of " + distribution.title()));
            return new ChannelHistory(distribution, channel, earlier, releases, state.now(), problem);
        }
        if (releases.stream().noneMatch(release -> release.version().equals(named))) {
            releases.sort(Comparator.comparing(ChannelHistory.Release::version).reversed());
            releases.subList(Math.min(releases.size(), MAX_RELEASES - 1), releases.size())
                    .clear();
            releases.addFirst(new ChannelHistory.Release(named, state.now()));
        }
        if (!named.equals(earlier)) {
            state.emit(new Event.ChannelMoved(
                    EventContext.installation(state.now(), Requester.SLIPWAY),
                    "the channel " + channel
                            + (earlier != null && named.compareTo(earlier) < 0
                                    ? " has gone back from " + earlier + " to "
                                    : " names ")
                            + named,
                    channel,
                    named));
        }
        return new ChannelHistory(distribution, channel, named, releases, state.now(), null);
    }
}
