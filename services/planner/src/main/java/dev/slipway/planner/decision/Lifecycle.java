package dev.slipway.planner.decision;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.Wait;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.planner.budget.ClusterView;
import dev.slipway.planner.check.Preflight;
import dev.slipway.planner.rollout.Run;
import java.util.Optional;

/** Ends the rollout that is over, and starts the next in the queue. */
final class Lifecycle {
    private Lifecycle() {}

    /** A rollout ends only when every node is back: one that is still out is still its business. */
    static void finish(Draft draft) {
        draft.current().filter(run -> draft.tokens().isEmpty()).ifPresent(run -> {
            if (run.state() == Rollout.State.ABORTING) {
                if (Labelling.isDone(draft, run)
                        || (!run.hasCause(ReasonCode.SUPERSEDED) && Labelling.isStuck(draft))) {
                    run.finishAborting();
                }
            } else if (run.members().unfinished().isEmpty() && nothingIsOut(draft) && Labelling.isDone(draft, run)) {
                run.succeed();
            }
        });
        Pulls.withdrawUnwanted(draft);
        PasswordChecks.withdrawUnwanted(draft);
    }

    static void startNext(Draft draft) {
        for (Run run : draft.unfinished()) {
            Run ahead = draft.unfinished().getFirst();
            if (!run.equals(ahead)) {
                run.waitFor(Reason.of(
                                ReasonCode.QUEUED,
                                "a cluster runs one rollout at a time, and " + ahead.id() + " is ahead")
                        .about(ObjectRef.rollout(ahead.id())));
            } else if (run.state() == Rollout.State.QUEUED) {
                draft.view().ifPresent(view -> start(draft, run, view));
            }
        }
    }

    /** The cluster has moved on since the rollout was accepted, so it is checked again. */
    private static void start(Draft draft, Run run, ClusterView view) {
        Preflight preflight = new Preflight(run.spec(), view, run.members().leftOutOnRequest());
        Wait problem = view.cluster().problem();
        Optional<Reason> refusal = preflight.refusalOnceAccepted();
        if (problem != null) {
            run.waitFor(problem.reason());
        } else if (refusal.isEmpty()) {
            Optional<Reason> inherited = run.cause();
            run.start(preflight);
            inherited.ifPresent(pause -> draft.pause(pause, Requester.SLIPWAY));
            Wait halt = draft.checkpoint().halt();
            if (halt != null && run.createdAt().isBefore(halt.since())) {
                draft.pause(halt.reason(), Requester.SLIPWAY);
            }
        } else if (refusal.get().code() == ReasonCode.NODE_UNHEALTHY) {
            run.waitFor(refusal.get());
        } else {
            run.abort(refusal.get(), Requester.SLIPWAY);
        }
    }

    /** Only the ledger and the marks can say so: they may hold tokens that Kafka never heard of. */
    private static boolean nothingIsOut(Draft draft) {
        return draft.lease().isPresent()
                && draft.view()
                        .filter(view -> view.nodes(Node::hasOpenMark).isEmpty())
                        .isPresent();
    }
}
