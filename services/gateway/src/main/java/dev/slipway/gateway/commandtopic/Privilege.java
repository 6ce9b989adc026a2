package dev.slipway.gateway.commandtopic;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.WireName;
import dev.slipway.gateway.commands.Operation;
import dev.slipway.gateway.commands.RequiredOperations;
import dev.slipway.gateway.refusal.ApiRefusal;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A class of commands that an installation may allow on the command topic. One command may need several. */
enum Privilege implements WireName {
    CLUSTERS,
    ROLLOUTS,
    CAMPAIGNS,
    HOLDS,
    IDENTITIES,
    /** Answering a hook does not count as an approval, because hooks exist for other systems to answer. */
    HOOKS,
    APPROVALS,
    WAIVERS,
    OVERRIDES,
    /** A cluster's policy, an upgrade policy and the fleet's settings affect all work, including that started through the API. */
    POLICIES,
    CREDENTIALS;

    static Privilege neededFor(Operation operation) {
        return switch (operation) {
            case CHANGE_INVENTORY -> CLUSTERS;
            case RUN_ROLLOUTS, APPLY_BRAKE -> ROLLOUTS;
            case RUN_CAMPAIGNS -> CAMPAIGNS;
            case HOLD_NODES -> HOLDS;
            case USE_REGISTRY -> IDENTITIES;
            case ANSWER_HOOK -> HOOKS;
            case APPROVE -> APPROVALS;
            case WAIVE -> WAIVERS;
            case OVERRIDE, ACCEPT_FAILURES, RELEASE_BRAKE -> OVERRIDES;
            case SET_POLICY -> POLICIES;
            case HANDLE_CREDENTIALS, SUPPLY_JOB_SECRETS -> CREDENTIALS;
        };
    }

    /** Throws an {@link ApiRefusal} that names every privilege that a command lacks. */
    static void require(RequiredOperations required, Set<Privilege> allowed) {
        Map<Privilege, String> missing = new EnumMap<>(Privilege.class);
        required.descriptions()
                .forEach((operation, description) -> missing.putIfAbsent(neededFor(operation), description));
        missing.keySet().removeAll(allowed);
        if (missing.isEmpty()) {
            return;
        }
        String what = missing.entrySet().stream()
                .map(need -> need.getKey().wireName() + " (" + need.getValue() + ")")
                .collect(Collectors.joining(" or "));
        String setting = Stream.concat(allowed.stream(), missing.keySet().stream())
                .sorted()
                .map(Privilege::wireName)
                .collect(Collectors.joining(","));
        throw new ApiRefusal(Reason.of(
                        ReasonCode.COMMAND_NOT_ALLOWED,
                        "the setting slipway.commands.allow does not let this topic carry " + what)
                .withRemedy(
                        "ask by the API. Or, if all who can write to the topic may do this, give the gateway slipway.commands.allow="
                                + setting));
    }
}
