package dev.slipway.contracts.command;

import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.control.RolloutControl;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.spec.Amendment;
import dev.slipway.contracts.spec.JobSecret;
import dev.slipway.contracts.spec.RolloutSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Starts or controls a rollout. */
public sealed interface RolloutCommand extends PublicCommand {
    /** A command that carries a control. Each has a type of its own, so that its schema lists exactly its fields. */
    sealed interface WithControl extends RolloutCommand, PublicCommand.ForRollout {
        RolloutControl control();

        @Nullable
        String reason();

        boolean dryRun();
    }

    @MessageType(value = "rollout.start.v1", on = Topic.COMMANDS)
    record Start(
            String cluster,
            RolloutSpec spec,
            List<JobSecret> secrets,
            boolean again,
            List<Version> releases,
            boolean dryRun,
            @Nullable String externalRef,
            @Nullable String reason)
            implements RolloutCommand, PublicCommand.ForCluster {}

    /** Changes the drains, timeouts or concurrency of a paused rollout. */
    @MessageType(value = "rollout.amend.v1", on = Topic.COMMANDS)
    record Amend(
            String rollout,
            Amendment amendment,
            @Nullable String reason,
            boolean dryRun,
            @Nullable String externalRef) implements RolloutCommand, PublicCommand.ForRollout {}

    @MessageType(value = "rollout.pause.v1", on = Topic.COMMANDS)
    record Pause(
            String rollout,
            @Nullable String reason,
            boolean dryRun,
            @Nullable String externalRef) implements WithControl {
        @Override
        public RolloutControl control() {
            return new RolloutControl.Pause();
        }
    }

    @MessageType(value = "rollout.resume.v1", on = Topic.COMMANDS)
    record Resume(
            String rollout,
            @Nullable String reason,
            boolean dryRun,
            @Nullable String externalRef) implements WithControl {
        @Override
        public RolloutControl control() {
            return new RolloutControl.Resume();
        }
    }

    @MessageType(value = "rollout.abort.v1", on = Topic.COMMANDS)
    record Abort(
            String rollout,
            @Nullable String reason,
            boolean dryRun,
            @Nullable String externalRef) implements WithControl {
        @Override
        public RolloutControl control() {
            return new RolloutControl.Abort();
        }
    }

    /** Retries a failed node, or every failed node if none is named. */
    @MessageType(value = "rollout.retry.v1", on = Topic.COMMANDS)
    record Retry(
            String rollout,
            @Nullable String node,
            @Nullable String reason,
            boolean dryRun,
            @Nullable String externalRef)
            implements WithControl {
        @Override
        public RolloutControl control() {
            return new RolloutControl.Retry(node);
        }
    }

    @MessageType(value = "rollout.skip.v1", on = Topic.COMMANDS)
    record Skip(
            String rollout,
            String node,
            @Nullable String reason,
            boolean dryRun,
            @Nullable String externalRef) implements WithControl {
        @Override
        public RolloutControl control() {
            return new RolloutControl.Skip(node);
        }
    }

    /** Approves a node that waits for approval, or the next one if none is named. */
    @MessageType(value = "rollout.approve.v1", on = Topic.COMMANDS)
    record Approve(
            String rollout,
            @Nullable String node,
            @Nullable String reason,
            boolean dryRun,
            @Nullable String externalRef)
            implements WithControl {
        @Override
        public RolloutControl control() {
            return new RolloutControl.Approve(node);
        }
    }

    /** Lets a drain delete a pod, given as {@code namespace/name}, despite its PodDisruptionBudget. */
    @MessageType(value = "rollout.evict.v1", on = Topic.COMMANDS)
    record Evict(
            String rollout,
            @Nullable String node,
            String pod,
            String reason,
            boolean dryRun,
            @Nullable String externalRef)
            implements WithControl {
        @Override
        public RolloutControl control() {
            return new RolloutControl.Evict(node, pod);
        }
    }

    @MessageType(value = "rollout.waive.v1", on = Topic.COMMANDS)
    record Waive(
            String rollout,
            ReasonCode check,
            String reason,
            boolean dryRun,
            @Nullable String externalRef) implements WithControl {
        @Override
        public RolloutControl control() {
            return new RolloutControl.Waive(check);
        }
    }

    /**
     * Answers a hook that a node is waiting for. Take the rollout and the node from the event that reported the wait.
     *
     * @param passed whether the hook succeeded. If not, the node fails
     */
    @MessageType(value = "hook.answer.v1", on = Topic.COMMANDS)
    record AnswerHook(
            String rollout,
            String node,
            String hook,
            Boolean passed,
            @Nullable String reason,
            boolean dryRun,
            @Nullable String externalRef)
            implements WithControl {
        @Override
        public RolloutControl control() {
            return new RolloutControl.AnswerHook(node, hook, passed);
        }
    }
}
