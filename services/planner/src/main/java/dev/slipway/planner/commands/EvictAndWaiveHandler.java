package dev.slipway.planner.commands;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.rollout.RolloutNode;
import dev.slipway.contracts.spec.Gates;
import dev.slipway.contracts.spec.Waiver;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.rollout.MutableRollout;
import dev.slipway.planner.state.MutablePlannerState;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Handles the two controls that bypass a safeguard: deleting a pod despite its PodDisruptionBudget, and waiving a check
 * or a gate.
 */
record EvictAndWaiveHandler(MutablePlannerState state, MutableRollout rollout) {
    /** Only a pod that a drain has reported as blocking may be deleted, so that a typo removes nothing. */
    Optional<Reason> refusalOf(RolloutControl.Evict evict) {
        if (blockedNode(evict).isPresent()) {
            return Optional.empty();
        }
        List<String> named = blockingPods().map(ObjectRef::path).toList();
        return Optional.of(Reason.of(
                        ReasonCode.WRONG_STATE, "pod " + evict.pod() + " holds up no drain of " + rollout.id())
                .about(podOf(evict))
                .withRemedy(named.isEmpty() ? "see `slipway status`" : "those that do are " + MessageText.list(named)));
    }

    /** Allows the pod to be deleted, and retries its node if that has failed. */
    void evict(RolloutControl.Evict evict, Requester by, @Nullable String reason) {
        ObjectRef pod = podOf(evict);
        RolloutNode member = blockedNode(evict).orElseThrow();
        String words = requireNonNullElse(reason, "");
        state.events()
                .add(new Event.EvictionForced(
                        rollout.about(by).onNode(member.name()),
                        by.title() + " lets pod " + pod.path() + " be removed despite its PodDisruptionBudget: "
                                + MessageText.excerpt(words, 1024),
                        pod,
                        words));
        if (member.state() == RolloutNode.State.FAILED) {
            rollout.members().retry(member, rollout.about(by), reason);
        } else {
            draining(member)
                    .ifPresent(token -> state.tokens()
                            .put(token.withWork(requireNonNull(token.work()).withPodDeletion(pod))));
        }
        rollout.members().allowRemoval(rollout.members().named(member.name()).orElseThrow(), pod);
    }

    /** Records the waiver, and returns whether the rollout was paused because of that check. */
    boolean waive(Waiver waiver, Requester by) {
        ReasonCode check = waiver.check();
        if (!rollout.spec().waives(check)) {
            rollout.waive(waiver, by);
        }
        if (check == ReasonCode.CHARTS_INSTALLING) {
            state.tokens().all().stream()
                    .filter(token -> token.work() != null && token.holder().equals(rollout.id()))
                    .forEach(token -> state.tokens()
                            .put(token.withWork(requireNonNull(token.work()).ignoringHelmPods())));
        }
        return rollout.hasCause(check) || (rollout.hasCause(ReasonCode.GATE_TIMEOUT) && Gates.CODES.contains(check));
    }

    /** Returns the pods that hold up a drain now, or that made one fail. */
    Stream<ObjectRef> blockingPods() {
        Stream<RolloutNode> active =
                state.tokens().ofRollouts().stream().flatMap(token -> rollout.members().named(token.node()).stream());
        return Stream.concat(active, rollout.members().in(RolloutNode.State.FAILED).stream())
                .flatMap(member -> podsBlocking(member).stream())
                .distinct();
    }

    private List<ObjectRef> podsBlocking(RolloutNode member) {
        Optional<Reason> reason = member.state() == RolloutNode.State.FAILED
                ? Optional.ofNullable(member.cause())
                        .filter(cause ->
                                cause.code() == ReasonCode.DRAIN_TIMEOUT || cause.code() == ReasonCode.EVICTION_REFUSED)
                : draining(member).map(Token::waiting).map(Wait::reason);
        return reason.stream()
                .flatMap(each -> each.objects().stream())
                .filter(object -> object.kind().equals("Pod"))
                .toList();
    }

    private Optional<Token> draining(RolloutNode member) {
        return state.tokens().all().stream()
                .filter(token ->
                        token.node().equals(member.name()) && token.work() != null && token.step() == TokenStep.DRAIN)
                .findFirst();
    }

    private Optional<RolloutNode> blockedNode(RolloutControl.Evict evict) {
        ObjectRef pod = podOf(evict);
        return rollout.members().unfinished().stream()
                .filter(member -> (evict.node() == null || evict.node().equals(member.name()))
                        && podsBlocking(member).contains(pod))
                .findFirst();
    }

    static ObjectRef podOf(RolloutControl.Evict evict) {
        List<String> parts = List.of(evict.pod().split("/", 2));
        return ObjectRef.pod(parts.getFirst(), parts.getLast());
    }
}
