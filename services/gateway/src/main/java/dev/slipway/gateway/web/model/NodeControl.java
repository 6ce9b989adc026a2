package dev.slipway.gateway.web.model;

import dev.slipway.contracts.WireName;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.control.NextAction;
import dev.slipway.gateway.caller.Permission;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The next actions that act on one node of a cluster, and not on a rollout. */
public enum NodeControl implements WireName {
    RELEASE("Release", "The hold ends, and the node returns to service once it is healthy."),
    OVERRIDE(
            "Override the token of",
            "The node's Job is deleted and the node is uncordoned, whatever its health. Rollouts in this cluster pause."),
    READMIT(
            "Readmit",
            "A running node gets a Secret for the password that it has. If the node is down its Secret is deleted, and any machine with the join token could then take its name."),
    FORGET("Forget", "The name's password Secret is deleted, so that another machine can join under it.");

    private final String label;
    private final String consequence;

    NodeControl(String label, String consequence) {
        this.label = label;
        this.consequence = consequence;
    }

    /** Returns no button for an action of a later release, or for one that names no cluster. */
    static Optional<ActionButton> buttonFor(NextAction action) {
        NodeControl control = switch (action.subject() + " " + action.verb()) {
            case "node release" -> action.arguments().containsKey("override") ? OVERRIDE : RELEASE;
            case "identity readmit" -> READMIT;
            case "identity forget" -> FORGET;
            default -> null;
        };
        String cluster = action.arguments().get("cluster");
        return control == null || cluster == null
                ? Optional.empty()
                : Optional.of(control.button(
                        cluster, action.target(), action.arguments().get("holder")));
    }

    public ConfirmationDialog dialog(Cluster cluster, String node, @Nullable String holder) {
        ActionButton offered = button(cluster.id(), node, holder);
        return new ConfirmationDialog(
                offered.label() + " in " + cluster.name() + (holder == null ? "" : ", which " + holder + " holds")
                        + "?",
                consequence,
                new ActionButton(
                        UiText.capitalised(wireName()),
                        offered.link(),
                        this == OVERRIDE ? ActionButton.Weight.DANGER : ActionButton.Weight.PRIMARY,
                        offered.needs()),
                this != RELEASE,
                false,
                List.of());
    }

    private ActionButton button(String cluster, String node, @Nullable String holder) {
        return new ActionButton(
                label + " " + node,
                Link.to("/clusters", cluster, "nodes", node, wireName()).with("holder", holder),
                this == OVERRIDE ? ActionButton.Weight.DANGER : ActionButton.Weight.PLAIN,
                this == RELEASE ? Permission.OPERATE : Permission.ADMINISTER);
    }
}
