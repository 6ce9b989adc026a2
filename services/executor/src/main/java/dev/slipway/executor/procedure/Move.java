package dev.slipway.executor.procedure;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.rollout.DrainOptions;
import dev.slipway.contracts.token.Mark;
import dev.slipway.contracts.token.Token;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The one thing to do next. Each changes one object at most, so a crash can only fall between two. */
public sealed interface Move {

    enum Cordon {
        SET,
        LEAVE,
        LIFT
    }

    /** The Node's annotations that change together with its mark. */
    record Annotations(Map<String, String> set, Set<String> removed) {}

    /** A compare-and-set on the Node as it was last read. */
    record WriteMark(Mark mark, Cordon cordon, Annotations annotations) implements Move {}

    /** Evicts what can go just now, and waits for news of the rest. */
    record Evict(DrainOptions options) implements Move {}

    /** Always suspended. */
    record CreateJob(Token.Work work) implements Move {}

    /** The very Job that was read, unchanged since. */
    record ResumeJob() implements Move {}

    /** The very Job that was read; a suspended one only if it is unchanged since. */
    record DeleteJob() implements Move {}

    /** The pods of a deleted Job, without waiting for a kubelet that may never end them. */
    record DeletePods() implements Move {}

    /** Look again when something changes, and after {@code atMost} if nothing does. */
    record Await(@Nullable Reason reason, Duration atMost) implements Move {}

    /** Tell the planner, and do no more until it has the token closed. */
    record Fail(Reason reason, List<String> log) implements Move {}

    /** The token is closed. */
    record Done() implements Move {}
}
