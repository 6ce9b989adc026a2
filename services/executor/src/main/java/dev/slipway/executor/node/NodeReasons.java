package dev.slipway.executor.node;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.mark.HoldClaim;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.TokenStep;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.Token;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds the reasons why a token waits or has failed, with their remedies. */
record NodeReasons(Token token) {

    Reason unhealthy(String problem) {
        return aboutNode(ReasonCode.NODE_UNHEALTHY, problem)
                .withRemedy("repair it, or leave it out with `slipway rollout skip`");
    }

    Reason withKeptTokenRemedy(Reason problem) {
        return problem.withRemedy(token.node()
                + " keeps its token, and any cordon, until it recovers or its Node is deleted;"
                + " `slipway node release --override` frees it sooner");
    }

    Reason rebootPending(Node node) {
        return withHealthProblem(node, ReasonCode.REBOOT_PENDING, "has yet to report a new boot");
    }

    Reason versionNotReported(Node node) {
        return withHealthProblem(node, ReasonCode.VERSION_NOT_REPORTED, "still reports " + node.kubeletVersion());
    }

    Reason settling() {
        return aboutNode(ReasonCode.SETTLING, "has to stay healthy for " + MessageText.duration(token.settle()));
    }

    Reason leaseNotRenewed() {
        return aboutNode(ReasonCode.SETTLING, "has to renew its node Lease");
    }

    Reason foreignMark(Node node) {
        Mark mark = node.mark();
        TokenStep step = mark == null ? TokenStep.UNKNOWN : mark.step();
        if (step == TokenStep.HELD) {
            // A hold's token does not close by itself.
            HoldClaim claim = Objects.requireNonNull(mark).claim();
            return aboutNode(ReasonCode.EARLIER_NODES_FIRST, "is held under another drain token")
                    .withRemedy("have its holder release it with `slipway node release " + token.node()
                            + (claim == null ? "" : " --holder " + MessageText.shellQuoted(claim.holder())) + "`");
        }
        if (step == TokenStep.UNKNOWN) {
            return aboutNode(
                            ReasonCode.LEDGER_UNREADABLE,
                            "has a " + Mark.ANNOTATION + " mark that is damaged, or from a later release of Slipway")
                    .withRemedy("use that release; or, if none is running, remove the annotation");
        }
        return aboutNode(ReasonCode.EARLIER_NODES_FIRST, "is still out under an earlier drain token");
    }

    /** The planner will notice this too, and withdraw the token or rebuild the Lease. */
    Reason notListed() {
        return Reason.of(
                        ReasonCode.TOKEN_NOT_LISTED,
                        "the cluster's ledger does not list the drain token of " + token.node())
                .about(Ledger.LEASE);
    }

    Reason jobDeleted(JobFacts job) {
        return job.reason(ReasonCode.JOB_FAILED, "was deleted by someone else, and is not created again")
                .withRemedy(retryOrSkip());
    }

    Reason cordonLifted() {
        String before = token.loan() == null ? "its Job began" : "it was handed over";
        return aboutNode(ReasonCode.CORDON_LIFTED, "was uncordoned by someone else before " + before)
                .withRemedy(retryOrSkip());
    }

    Reason cordonLiftedWhileHeld() {
        return aboutNode(ReasonCode.CORDON_LIFTED, "was uncordoned while it is held, so pods may have come back")
                .withRemedy("it counts as out until `slipway node release`");
    }

    /** Builds the reason for a timeout, including what the node was last waiting for. */
    Reason timedOut(ReasonCode code, String what, Duration timeout, @Nullable Reason last) {
        Reason plain = aboutNode(code, what + " within " + MessageText.duration(timeout))
                .withRemedy(retryOrSkip());
        if (last == null) {
            return plain;
        }
        return new Reason(code, plain.message() + ": " + last.message(), last.objects(), remedyAfter(last));
    }

    String retryOrSkip() {
        return token.loan() != null
                ? "fix the cause, and ask for the node again"
                : "fix the cause and use `slipway rollout retry`, or leave the node out with `slipway rollout skip`";
    }

    private String remedyAfter(Reason last) {
        return last.remedy() == null
                ? retryOrSkip()
                : last.remedy()
                        + (token.loan() == null ? "; then `slipway rollout retry`" : "; then ask for the node again");
    }

    private Reason withHealthProblem(Node node, ReasonCode code, String what) {
        return aboutNode(
                code, node.healthProblem().map(problem -> problem + " and ").orElse("") + what);
    }

    private Reason aboutNode(ReasonCode code, String what) {
        return Reason.of(code, token.node() + " " + what).about(ObjectRef.node(token.node()));
    }
}
