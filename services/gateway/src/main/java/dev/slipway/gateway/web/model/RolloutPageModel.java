package dev.slipway.gateway.web.model;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.api.Blocker;
import dev.slipway.contracts.api.RolloutDetail;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.token.Token;
import dev.slipway.gateway.web.timeline.RolloutTimeline;
import dev.slipway.gateway.web.timeline.TimeAxis;
import dev.slipway.gateway.web.timeline.TimelineSpan;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The page of one rollout: why it waits, its progress, and a timeline of its nodes.
 *
 * @param timeLeft is absent until the first node has finished, and after the rollout has ended
 * @param stepsKnown is false until the rollout's events are loaded. The bars are not split into steps until then
 */
public record RolloutPageModel(
        Rollout rollout,
        List<ActionButton> buttons,
        List<Callout> callouts,
        @Nullable Duration timeLeft,
        TimeAxis axis,
        Pagination<Lane> lanes,
        boolean stepsKnown)
        implements PageModel {

    /** One node's row in the timeline. The note says what the node waits for, or why it failed or was skipped. */
    public record Lane(RolloutNode node, Badge badge, List<TimelineSpan> spans, String note) {

        /** Returns how long the node has been out of service. */
        public Duration timeOutOfService() {
            return spans.stream().map(TimelineSpan::length).reduce(Duration.ZERO, Duration::plus);
        }

        /** Describes the bar for screen readers. */
        public String description() {
            return spans.isEmpty()
                    ? "not started"
                    : spans.stream().map(TimelineSpan::description).collect(Collectors.joining(", "));
        }
    }

    /** Without a page number, this shows the page with the first node that is not done. */
    public static RolloutPageModel of(
            RolloutDetail detail, List<Blocker> stuck, RolloutTimeline timeline, @Nullable Integer page, Instant now) {
        Rollout rollout = detail.rollout();
        Map<String, Token> tokens = detail.tokens().stream()
                .collect(Collectors.toMap(Token::node, token -> token, (older, newer) -> newer));
        int shown = page != null
                ? page
                : Pagination.pageOf(
                        detail.nodes(),
                        node -> !rollout.state().isFinished()
                                && Set.of(RolloutNode.State.ACTIVE, RolloutNode.State.FAILED, RolloutNode.State.PENDING)
                                        .contains(node.state()));
        Pagination<Lane> lanes = Pagination.of(detail.nodes(), shown, Link.rollout(rollout.id()))
                .map(node -> laneOf(node, tokens.get(node.name()), timeline, now));
        return new RolloutPageModel(
                rollout,
                ActionButton.of(NextAction.resolving(null, rollout.nextActions())),
                calloutsOf(detail, stuck),
                rollout.timeLeft() == null ? null : rollout.timeLeft().duration(),
                TimeAxis.over(lanes.items().stream()
                        .flatMap(lane -> lane.spans.stream())
                        .toList()),
                lanes,
                timeline.isComplete());
    }

    @Override
    public String title() {
        return rollout.clusterName()
                + (rollout.startedAt() == null
                        ? ""
                        : " " + rollout.progress().done() + "/"
                                + rollout.progress().total())
                + " " + rollout.state().wireName();
    }

    @Override
    public MenuSection section() {
        return MenuSection.ROLLOUTS;
    }

    public boolean canBeAmended() {
        return rollout.state() == Rollout.State.PAUSED;
    }

    public boolean isBlocked() {
        return rollout.state() == Rollout.State.PAUSED
                || (rollout.waiting() != null && rollout.progress().active() == 0);
    }

    private static Lane laneOf(RolloutNode node, @Nullable Token token, RolloutTimeline timeline, Instant now) {
        String note = Stream.of(
                        Optional.ofNullable(token).map(Token::waiting).map(Wait::reason),
                        Optional.ofNullable(node.cause()),
                        Optional.ofNullable(node.deferral())
                                .filter(unused -> node.state() == RolloutNode.State.PENDING))
                .flatMap(Optional::stream)
                .map(Reason::message)
                .findFirst()
                .orElse("");
        Badge badge =
                token != null && node.state() == RolloutNode.State.ACTIVE ? Badge.of(token) : Badge.of(node.state());
        return new Lane(node, badge, timeline.spansOf(node, token, now), note);
    }

    /** Lists failures first. A node's routine wait is shown only in its lane. */
    private static List<Callout> calloutsOf(RolloutDetail detail, List<Blocker> stuck) {
        Rollout rollout = detail.rollout();
        Reason cause = rollout.cause();
        if (rollout.state().isFinished()) {
            return Optional.ofNullable(cause).stream()
                    .map(why -> Callout.of(Badge.of(rollout.state()), why))
                    .toList();
        }
        Predicate<Reason> isStuck =
                reason -> stuck.stream().anyMatch(blocker -> blocker.reason().equals(reason));
        List<Callout> callouts = new ArrayList<>();
        for (RolloutNode node : detail.nodes()) {
            if (node.state() == RolloutNode.State.FAILED && node.cause() != null) {
                callouts.add(new Callout(
                        Badge.of(node.state()),
                        null,
                        node.cause(),
                        node.finishedAt(),
                        node.log(),
                        ActionButton.of(node.nextActions()),
                        null));
            }
        }
        if (cause != null) {
            callouts.add(Callout.of(
                    Badge.of(rollout.state()),
                    cause,
                    rollout.pausedAt(),
                    ActionButton.of(NextAction.resolving(cause, rollout.nextActions()))));
        }
        for (Token token : detail.tokens()) {
            Wait wait = token.waiting();
            // A PodDisruptionBudget may never allow the eviction, so the operator need not wait to skip the node.
            if (wait != null && (isStuck.test(wait.reason()) || wait.reason().code() == ReasonCode.DISRUPTION_BUDGET)) {
                callouts.add(calloutOf(wait, isStuck, token.nextActions()).onNode(token.node()));
            }
        }
        Wait wait = rollout.waiting();
        if (wait != null) {
            callouts.add(calloutOf(wait, isStuck, NextAction.resolving(wait.reason(), rollout.nextActions())));
        }
        Set<Reason> listed = new HashSet<>();
        return callouts.stream()
                .filter(callout -> listed.add(callout.reason()))
                .limit(Pagination.SIZE)
                .toList();
    }

    private static Callout calloutOf(Wait wait, Predicate<Reason> isStuck, List<NextAction> actions) {
        return Callout.of(
                isStuck.test(wait.reason()) ? Callout.STUCK : Callout.WAITING,
                wait.reason(),
                wait.since(),
                ActionButton.of(actions));
    }
}
