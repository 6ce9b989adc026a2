package dev.slipway.gateway.web.model;

import dev.slipway.contracts.Requester;
import dev.slipway.contracts.rules.DeniedVersion;
import dev.slipway.contracts.rules.FleetFreeze;
import dev.slipway.contracts.rules.FleetSettings;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.caller.Permission;
import dev.slipway.gateway.web.model.ActionButton.Weight;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The dialogs that change the fleet's rules and its upgrade policies. */
public final class RuleDialogs {
    private RuleDialogs() {}

    public static ConfirmationDialog addFreeze() {
        return withReason(
                "Freeze clusters?",
                "No further node starts in these clusters, including those that are offline or join later. A node that has not reached its drain returns to service.",
                new ActionButton("Freeze", Link.to("/freezes", "new"), Weight.DANGER, Permission.OPERATE),
                FormField.optional("clusters", "Clusters", "a label selector; empty for all"),
                FormField.optional("until", "End", "such as 4h or 2030-01-31T08:00Z; empty for until it is lifted"),
                FormField.optional("name", "Name", "optional, such as year-end"));
    }

    public static ConfirmationDialog lift(FleetFreeze freeze, Caller caller) {
        return plain(
                "Lift the freeze " + freeze.id() + "?",
                "Work in " + freeze.spec().scope() + " goes on, unless something else stops it.",
                new ActionButton(
                        "Lift",
                        Link.to("/freezes", freeze.id(), "lift"),
                        Weight.PRIMARY,
                        toUndo(freeze.requester(), caller)));
    }

    public static ConfirmationDialog exempt(FleetFreeze freeze) {
        return withReason(
                "Let a rollout through the freeze " + freeze.id() + "?",
                "The freeze stays in force for all other work.",
                new ActionButton(
                        "Exempt", Link.to("/freezes", freeze.id(), "exempt"), Weight.PRIMARY, Permission.ADMINISTER),
                FormField.required("rollout", "Rollout", "its id"));
    }

    public static ConfirmationDialog deny() {
        return withReason(
                "Deny a version?",
                "No further node gets this version, even in work that was already accepted.",
                new ActionButton("Deny", Link.to("/versions", "deny"), Weight.DANGER, Permission.OPERATE),
                FormField.required("version", "Version", "without a suffix, it covers every release of that version"));
    }

    public static ConfirmationDialog allow(DeniedVersion denied, Caller caller) {
        return plain(
                "Allow " + denied.version() + "?",
                "Rollouts and policies may install it again.",
                new ActionButton(
                        "Allow",
                        Link.to("/versions", "allow")
                                .with("version", denied.version().toString()),
                        Weight.PRIMARY,
                        toUndo(denied.requester(), caller)));
    }

    public static ConfirmationDialog settings(FleetSettings now) {
        return plain(
                "Change the fleet's settings?",
                "They bind all work, whoever starts it.",
                new ActionButton("Save", Link.to("/rules", "settings"), Weight.PRIMARY, Permission.ADMINISTER),
                FormField.optional("limits", "Clusters at once for each label", "such as site=1, region=3")
                        .holding(pairs(now.concurrencyPerLabel())),
                FormField.optional("endOfLife", "End of life", "such as v1.31=2030-06-30")
                        .holding(pairs(now.endOfLife())),
                FormField.tick("requireReason", "Work needs a reason", now.requireReason()),
                FormField.tick("requireApproval", "Work needs a second person's approval", now.requireApproval()));
    }

    public static ConfirmationDialog pin(String clusterId, String name) {
        return withReason(
                "Pin " + name + "?",
                "No policy upgrades it until it is unpinned.",
                new ActionButton("Pin", Link.to("/clusters", clusterId, "pin"), Weight.PRIMARY, Permission.OPERATE));
    }

    public static ConfirmationDialog unpin(String clusterId, String name) {
        return plain(
                "Unpin " + name + "?",
                "Its policy may upgrade it again.",
                new ActionButton(
                        "Unpin", Link.to("/clusters", clusterId, "unpin"), Weight.PRIMARY, Permission.OPERATE));
    }

    public static ConfirmationDialog unpinAll(String policy) {
        return plain(
                "Unpin every cluster of " + policy + "?",
                "The policy may upgrade them again.",
                new ActionButton(
                        "Unpin all", Link.to("/policies", policy, "unpin"), Weight.PRIMARY, Permission.OPERATE));
    }

    public static ConfirmationDialog removePolicy(String policy) {
        return plain(
                "Remove the policy " + policy + "?",
                "It starts no further campaign. One that it has started goes on.",
                new ActionButton(
                        "Remove", Link.to("/policies", policy, "remove"), Weight.DANGER, Permission.ADMINISTER));
    }

    private static Permission toUndo(Requester author, Caller caller) {
        return caller.is(author) ? Permission.OPERATE : Permission.ADMINISTER;
    }

    private static String pairs(Map<String, ?> values) {
        return values.entrySet().stream()
                .map(pair -> pair.getKey() + "=" + pair.getValue())
                .sorted()
                .collect(Collectors.joining(", "));
    }

    private static ConfirmationDialog withReason(
            String title, String consequence, ActionButton button, FormField... fields) {
        return new ConfirmationDialog(title, consequence, button, true, true, List.of(fields));
    }

    private static ConfirmationDialog plain(
            String title, String consequence, ActionButton button, FormField... fields) {
        return new ConfirmationDialog(title, consequence, button, false, true, List.of(fields));
    }
}
