package dev.slipway.executor.events;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.TokenOutcome;
import dev.slipway.contracts.token.Token;
import dev.slipway.executor.drain.EvictedPod;
import dev.slipway.executor.forecast.VirtualMachines;
import dev.slipway.executor.node.NodeAction;
import java.util.ArrayList;
import java.util.List;

/** What one Kubernetes Event says. Its reason is public, because users select Events by it. */
record EventText(String reason, String message, boolean warning) {

    /** Returns the Events that a Node has earned once this mark is written. The same mark may be written again. */
    static List<EventText> ofMark(Token token, NodeAction.WriteMark write) {
        Mark mark = write.mark();
        List<EventText> events = new ArrayList<>();
        if (write.cordon() == NodeAction.Cordon.SET && mark.ownsCordon()) {
            events.add(of(token, "Cordoned", "Cordoned the node", false));
        }
        switch (mark.step()) {
            case ACT -> {
                if (mark.job() != null) {
                    events.add(of(token, "JobStarted", "The node is " + token.jobActivity(), false));
                }
            }
            case HELD -> events.add(of(token, "Held", "Handed the node to its holder", false));
            case CLOSED -> {
                String done = write.cordon() == NodeAction.Cordon.LIFT ? "Uncordoned the node" : "Released the node";
                boolean unverified = mark.outcome() == TokenOutcome.OVERRIDDEN;
                events.add(of(token, "Released", unverified ? done + " on an operator's override" : done, unverified));
            }
            case CORDON, PRE_HOOKS, DRAIN, VERIFY, POST_HOOKS, CLOSING, UNKNOWN -> {}
        }
        return events;
    }

    static EventText ofEviction(Token token, EvictedPod evicted) {
        String what = " pod " + evicted.facts().ref().name() + " to drain node " + token.node();
        if (VirtualMachines.runsIn(evicted.facts())) {
            return of(token, "VirtualMachineStopped", "Shut down the virtual machine of" + what, true);
        }
        return evicted.deleted()
                ? of(token, "PodDeleted", "Deleted" + what + ", bypassing any PodDisruptionBudget", true)
                : of(token, "PodEvicted", "Evicted" + what, false);
    }

    private static EventText of(Token token, String reason, String what, boolean warning) {
        String purpose =
                token.work() == null ? "" : ", " + token.work().action().titleFor(token.clusterName());
        String cause = token.kind().wireName() + " " + token.holdId().orElse(token.holder()) + purpose
                + ", requested by " + token.requester().title();
        return new EventText(reason, what + " (" + MessageText.excerpt(cause, 400) + ")", warning);
    }
}
