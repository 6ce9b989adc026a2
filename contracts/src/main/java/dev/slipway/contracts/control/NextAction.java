package dev.slipway.contracts.control;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A command that an operator can give now, and that the planner would accept. Its names are plain strings, so a reader
 * can still show an action that a later release adds.
 *
 * @param subject what it acts on: {@code rollout}, {@code campaign}, {@code node} or {@code identity}
 * @param verb the subcommand, which for a rollout or a campaign is also the last segment of the route
 * @param target the id of the rollout or campaign, or the name of the node
 * @param arguments by the name of the flag or the request's field. An empty value stands for a flag that takes none
 * @param needsReason whether the operator must say why
 * @param resolves the code of the wait, pause or failure that it answers; absent if it is offered whatever the cause
 */
public record NextAction(
        String subject,
        String verb,
        String target,
        Map<String, String> arguments,
        boolean needsReason,
        @Nullable ReasonCode resolves) {
    private static final String ROLLOUT = "rollout";
    private static final String CAMPAIGN = "campaign";
    private static final String CLUSTER = "cluster";

    public NextAction {
        arguments = Map.copyOf(arguments);
    }

    public static NextAction of(String id, Control control, @Nullable ReasonCode resolves) {
        return switch (control) {
            case RolloutControl ofRollout ->
                new NextAction(ROLLOUT, control.verb(), id, control.arguments(), ofRollout.needsReason(), resolves);
            case CampaignControl ofCampaign ->
                new NextAction(CAMPAIGN, control.verb(), id, control.arguments(), false, resolves);
        };
    }

    public static NextAction release(String node, String holder) {
        return new NextAction("node", "release", node, Map.of("holder", holder), false, null);
    }

    public static NextAction overrideToken(String node) {
        return new NextAction("node", "release", node, Map.of("override", ""), true, null);
    }

    public static NextAction readmit(String node) {
        return new NextAction("identity", "readmit", node, Map.of(), true, ReasonCode.PASSWORD_MISMATCH);
    }

    /** Names the cluster of an action on a node or an identity, whose target alone does not identify it. */
    public NextAction inCluster(String cluster) {
        Map<String, String> all = new TreeMap<>(arguments);
        all.put(CLUSTER, cluster);
        return new NextAction(subject, verb, target, all, needsReason, resolves);
    }

    /** The actions that answer this cause, the most helpful first. With no cause, those that are offered in any case. */
    public static List<NextAction> resolving(@Nullable Reason cause, List<NextAction> actions) {
        ReasonCode code = cause == null ? null : cause.code();
        return actions.stream().filter(action -> action.resolves == code).toList();
    }

    /** Keeps the first of the actions that are the same command. */
    public static List<NextAction> distinct(Stream<NextAction> actions) {
        Set<String> seen = new HashSet<>();
        return actions.filter(action -> seen.add(action.commandLine())).toList();
    }

    /** Empty if it is not for a rollout or a campaign, or if only a later release knows the control. */
    public Optional<Control> control() {
        try {
            return switch (subject) {
                case ROLLOUT -> Optional.of(RolloutControl.parser().parse(verb, arguments));
                case CAMPAIGN -> Optional.of(CampaignControl.parser().parse(verb, arguments));
                default -> Optional.empty();
            };
        } catch (IllegalArgumentException ofALaterRelease) {
            return Optional.empty();
        }
    }

    /** The words after {@code slipway}, safe to paste into a shell. */
    public String commandLine() {
        List<String> words = new ArrayList<>(List.of(subject, verb, target));
        Map<String, String> flags =
                new LinkedHashMap<>(control().map(Control::arguments).orElseGet(() -> new TreeMap<>(arguments)));
        if (needsReason) {
            flags.put("reason", "TEXT");
        }
        // The cluster goes last, with the flags that the CLI appends to reach the same server.
        Optional.ofNullable(flags.remove(CLUSTER)).ifPresent(cluster -> flags.put(CLUSTER, cluster));
        flags.forEach(
                (name, value) -> words.addAll(value.isEmpty() ? List.of("--" + name) : List.of("--" + name, value)));
        return words.stream().map(MessageText::shellQuoted).collect(Collectors.joining(" "));
    }
}
