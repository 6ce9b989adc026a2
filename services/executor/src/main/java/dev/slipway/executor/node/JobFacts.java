package dev.slipway.executor.node;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Node;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the state machine needs to know about a token's Job.
 *
 * @param uid null if the Job does not exist
 * @param hasLivePods whether any of its pods has not ended, which is possible in every phase
 * @param wasKilled whether its latest failed pod was killed from outside, for example by a reboot
 * @param neverHadAPod whether it has failed without a single pod, for example because admission refused them
 * @param detail what delays it or why it failed, in Kubernetes' words; may be empty
 * @param log the last lines of its latest failed pod
 */
public record JobFacts(
        ObjectRef ref,
        @Nullable String uid,
        Phase phase,
        boolean hasLivePods,
        boolean wasKilled,
        boolean neverHadAPod,
        String detail,
        List<String> log) {

    public enum Phase {
        ABSENT,
        SUSPENDED,
        PENDING,
        RUNNING,
        SUCCEEDED,
        FAILED
    }

    /** Returns these facts with the given log, if the pods have left none. */
    public JobFacts orLog(List<String> lines) {
        return log.isEmpty()
                ? new JobFacts(ref, uid, phase, hasLivePods, wasKilled, neverHadAPod, detail, lines)
                : this;
    }

    /** Whether the Job can still change the node without any further action by Slipway. */
    boolean mayAct() {
        return hasLivePods || phase == Phase.PENDING || phase == Phase.RUNNING;
    }

    Reason asWait() {
        return phase == Phase.PENDING
                ? reason(ReasonCode.JOB_PENDING, "has no running pod yet")
                : reason(ReasonCode.JOB_RUNNING, "is running");
    }

    /**
     * Also names the node's problem. A node that is down reports nothing about its pods, so its Job looks busy until it
     * is back.
     */
    Reason asWaitOn(Node node) {
        Reason wait = asWait();
        return node.healthProblem()
                .map(problem -> Reason.of(wait.code(), node.name() + " " + problem + ", and " + wait.message())
                        .about(ref))
                .orElse(wait);
    }

    Reason reason(ReasonCode code, String what) {
        return Reason.of(code, "Job " + ref.path() + " " + what + (detail.isEmpty() ? "" : ": " + detail))
                .about(ref);
    }
}
