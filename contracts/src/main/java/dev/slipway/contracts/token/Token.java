package dev.slipway.contracts.token;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.GenerateBuilder;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.DrainOptions;
import dev.slipway.contracts.spec.DrainRule;
import dev.slipway.contracts.spec.Hook;
import dev.slipway.contracts.spec.Hooks;
import dev.slipway.contracts.spec.JobOptions;
import dev.slipway.contracts.spec.JobTemplate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A drain token, which permits one node to be taken out of service and tells the executor to do so. The record exists
 * from the grant to the release, and never expires.
 *
 * @param installation the installation whose executor handles the token
 * @param holder the id of the rollout or hold that has the token
 * @param namespace where the token's Job runs, if not in Slipway's own namespace
 * @param settle how long the node must stay healthy after a Job or a hold before it returns to service
 * @param work what a rollout wants done to the node; absent for a hold, and once the token is to be closed without
 *     further work
 * @param loan what a hold asks of the executor; present only for a hold
 * @param override present once an operator has asked to close the token without waiting
 * @param nextActions what an operator can do about the token's wait
 * @param revert present if the token's Job arms the node's revert guard
 */
@MessageType(value = "token.v1", on = Topic.TOKENS)
@GenerateBuilder
public record Token(
        String id,
        String clusterId,
        String clusterName,
        String installation,
        long sequence,
        String node,
        String nodeUid,
        Kind kind,
        String holder,
        @Nullable String namespace,
        Requester requester,
        Instant grantedAt,
        Duration settle,
        @Nullable Work work,
        @Nullable HoldOrder loan,
        @Nullable OperatorOverride override,
        TokenStep step,
        @Nullable Wait waiting,
        List<NextAction> nextActions,
        @Nullable RevertOrder revert)
        implements StateRecord {

    public enum Kind implements WireName {
        ROLLOUT,
        HOLD
    }

    /**
     * What a rollout wants done to the node.
     *
     * @param timeout the timeout for the Job, and separately for the node to come back
     * @param toleratedCordons the servers that were cordoned before the rollout, and so do not count as out of service
     * @param recipe the template from which the node's Jobs are built
     * @param skipsCordon whether the node stays schedulable, as a cluster's only node does
     * @param ignoresHelmPods whether a server may restart while a Helm pod runs
     * @param drainBefore when the maintenance window closes or a freeze begins. A node that has not reached its drain
     *     by then returns to service
     */
    @GenerateBuilder
    public record Work(
            Action action,
            int attempt,
            DrainOptions drain,
            Duration timeout,
            List<String> toleratedCordons,
            JobTemplate recipe,
            Hooks hooks,
            List<HookAnswer> answers,
            @Nullable Boolean skipsCordon,
            @Nullable Boolean ignoresHelmPods,
            @Nullable Instant drainBefore) {
        public Work {
            toleratedCordons = List.copyOf(toleratedCordons);
            answers = List.copyOf(answers);
        }

        public boolean cordons() {
            return !Boolean.TRUE.equals(skipsCordon);
        }

        public boolean awaitsHelmPods() {
            return !Boolean.TRUE.equals(ignoresHelmPods);
        }

        /** Returns the hooks of a step, which is an empty list for most steps. */
        public List<Hook> hooksAt(TokenStep step) {
            return step == TokenStep.PRE_HOOKS
                    ? hooks.preDrain()
                    : step == TokenStep.POST_HOOKS ? hooks.postAction() : List.of();
        }

        public Optional<HookAnswer> answerTo(TokenStep step, String hook) {
            return answers.stream()
                    .filter(answer -> answer.step() == step && answer.hook().equals(hook))
                    .findFirst();
        }

        public Work withPodDeletion(ObjectRef pod) {
            return TokenWorkBuilder.builder(this)
                    .drain(drain.withRulesFirst(List.of(DrainRule.deleting(pod))))
                    .build();
        }

        public Work withAnswer(HookAnswer answer) {
            return TokenWorkBuilder.builder(this)
                    .answers(Stream.concat(answers.stream(), Stream.of(answer)).toList())
                    .build();
        }

        /** Discards the answers to the post-action hooks, so that they are asked again. */
        public Work retryingPostHooks(int nextAttempt) {
            List<HookAnswer> remaining = answers.stream()
                    .filter(answer -> answer.step() != TokenStep.POST_HOOKS)
                    .toList();
            return TokenWorkBuilder.builder(this)
                    .attempt(nextAttempt)
                    .answers(remaining)
                    .build();
        }

        public Work ignoringHelmPods() {
            return TokenWorkBuilder.builder(this).ignoresHelmPods(true).build();
        }

        public Work withDrainBefore(@Nullable Instant moment) {
            return TokenWorkBuilder.builder(this).drainBefore(moment).build();
        }

        public boolean isTooLateToDrain(Instant now) {
            return drainBefore != null && !now.isBefore(drainBefore);
        }
    }

    public Token {
        nextActions = List.copyOf(nextActions);
    }

    @Override
    public String key() {
        return clusterId + "/" + id;
    }

    public Ledger.Entry entry() {
        return new Ledger.Entry(
                id, sequence, node, nodeUid, kind, holder, namespace, loan == null ? null : loan.claim());
    }

    /** Returns the hold's id from its claim, because a rebuilt ledger may list another holder. */
    public Optional<String> holdId() {
        return Optional.ofNullable(loan).map(order -> order.claim().hold());
    }

    /** Whether the executor must do no further work on the node. */
    public boolean isRecalled() {
        return work == null && (loan == null || loan.drain() == null);
    }

    public String jobNamespace() {
        return requireNonNullElse(namespace, JobOptions.OWN_NAMESPACE);
    }

    /** Describes the node while its Job runs, such as {@code upgrading}. */
    public String jobActivity() {
        return switch (work == null ? null : work.action()) {
            case Action.Upgrade upgrade -> "upgrading";
            case Action.Revert revert -> "reverting";
            case Action.Restart restart -> "restarting";
            case Action.Job job -> "running its Job";
            case null -> "running its Job";
        };
    }

    /** Describes what the node is doing at its current step. */
    public String currentActivity() {
        return step == TokenStep.ACT ? jobActivity() : step.activity();
    }

    /** Whether the two tokens ask the same of the executor, and differ only in their progress. */
    public boolean hasSameOrdersAs(Token other) {
        return Objects.equals(work, other.work)
                && Objects.equals(loan, other.loan)
                && Objects.equals(override, other.override);
    }

    public Token withRevert(@Nullable RevertOrder order) {
        return TokenBuilder.builder(this).revert(order).build();
    }

    /** The id by which the Job that disarms the revert guard is labelled. */
    public String disarmJobId() {
        return id + "-disarm";
    }

    public Token withWork(Work next) {
        return TokenBuilder.builder(this).work(next).build();
    }

    /** Recalls the token, so that it closes without further work. A node that was handed over stays with its holder. */
    public Token withoutWork() {
        return TokenBuilder.builder(this)
                .work(null)
                .loan(loan == null ? null : loan.recalled())
                .build();
    }

    /** Ends the hold, so that the token closes even if the node was handed over. */
    public Token released() {
        return TokenBuilder.builder(this)
                .work(null)
                .loan(loan == null ? null : loan.ended())
                .build();
    }

    public Token overridden(OperatorOverride decision) {
        return TokenBuilder.builder(released()).override(decision).build();
    }

    /** The settle time of a node whose rollout or hold sets none. */
    public static Duration defaultSettle(boolean ofServer) {
        return Duration.ofSeconds(ofServer ? 60 : 10);
    }

    public Token withProgress(TokenStep reached, @Nullable Wait wait) {
        return TokenBuilder.builder(this).step(reached).waiting(wait).build();
    }

    public Token withNextActions(List<NextAction> actions) {
        return TokenBuilder.builder(this).nextActions(actions).build();
    }
}
