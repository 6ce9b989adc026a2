package dev.slipway.gateway.webhooks;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.MessageTypes;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.api.HistoryQuery;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Selector;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Selects the events that a receiver gets: those that match any rule, unless they belong to a cluster that the selector
 * excludes.
 */
record EventSubscription(List<Rule> rules, Selector clusters) {

    static final String DEFAULT = "default";
    private static final String ALL = "all";

    /**
     * The events that need a person's attention or report how work ended. An unreachable cluster is left out, because
     * that is normal while a server is upgraded.
     */
    private static final List<String> DEFAULTS = List.of(
            "rollout.paused",
            "rollout.aborted",
            "rollout.succeeded",
            "campaign.paused",
            "campaign.halted",
            "campaign.finished",
            "node.failed",
            "hold.overdue",
            "token.overridden",
            "identity.flagged",
            "restore.detected",
            "wait.started/approval-needed",
            "wait.started/stragglers",
            "wait.started/cluster-limit",
            "wait.started/ledger-unreadable",
            "cluster.credentials-expiring",
            "cluster.disconnected/credentials-refused",
            "cluster.disconnected/permission-missing",
            "cluster.disconnected/cluster-replaced");

    /**
     * A rule is written as {@code TYPE} or {@code TYPE/REASON}. The type may name a whole family, such as {@code
     * rollout}.
     */
    record Rule(String type, @Nullable String reasonCode) {

        static Rule of(String text) {
            String[] parts = text.split("/", 2);
            return new Rule(HistoryQuery.shortType(parts[0]), parts.length == 2 ? parts[1] : null);
        }

        boolean covers(String eventType) {
            return type.equals(ALL) || (eventType + ".").startsWith(type + ".");
        }

        boolean matches(String eventType, String eventReasonCode) {
            return covers(eventType) && (reasonCode == null || reasonCode.equals(eventReasonCode));
        }
    }

    /**
     * Parses the rules. An unknown type or reason code is refused, because a typo would otherwise show only as a
     * missing alert.
     */
    static List<Rule> rules(List<String> texts) {
        if (texts.isEmpty()) {
            throw new IllegalArgumentException("it is empty: name an event, or leave it out for the default ones");
        }
        return texts.stream()
                .flatMap(text -> text.equals(DEFAULT) ? DEFAULTS.stream() : Stream.of(text))
                .map(text -> checked(Rule.of(text)))
                .toList();
    }

    /** Labels are looked up only when there is a selector, because the lookup may block briefly. */
    boolean includes(WebhookEvent event, Function<String, Map<String, String>> labelsOf) {
        String cluster = event.about().clusterId();
        return covers(event.type(), event.reasonCode())
                && (cluster == null || !needsLabels() || clusters.matches(labelsOf.apply(cluster)));
    }

    /**
     * Whether another subscribed event tells the same news. The pause after a node's failure has the failure's reason and
     * also the commands that help, and a campaign's own pause or halt stands for the pauses of all its rollouts.
     */
    boolean isToldByAnother(WebhookEvent event) {
        return switch (event.type()) {
            case "node.failed" ->
                event.data().path("pausesRollout").asBoolean(false) && covers("rollout.paused", event.reasonCode());
            case "rollout.paused" ->
                event.reasonCode().equals(ReasonCode.OPERATOR_REQUEST.wireName())
                        && event.about().requester().campaignId() != null
                        && covers("campaign.paused", "")
                        && covers("campaign.halted", "");
            default -> false;
        };
    }

    private boolean covers(String type, String reasonCode) {
        return rules.stream().anyMatch(rule -> rule.matches(type, reasonCode));
    }

    boolean needsLabels() {
        return !clusters.requirements().isEmpty();
    }

    private static Rule checked(Rule rule) {
        List<String> types = MessageTypes.all().entrySet().stream()
                .filter(type -> Event.class.isAssignableFrom(type.getValue()))
                .map(type -> HistoryQuery.shortType(type.getKey()))
                .toList();
        if (types.stream().noneMatch(rule::covers)) {
            List<String> families = types.stream()
                    .map(type -> type.substring(0, type.indexOf('.')))
                    .distinct()
                    .sorted()
                    .toList();
            throw new IllegalArgumentException("no event is a '" + MessageText.excerpt(rule.type(), 70)
                    + "'; use default, all, or a type that starts with " + String.join(", ", families));
        }
        String code = rule.reasonCode();
        if (code != null
                && Arrays.stream(ReasonCode.values())
                        .noneMatch(known -> known.wireName().equals(code))) {
            throw new IllegalArgumentException(
                    "'" + MessageText.excerpt(code, 70) + "' is not a reason code, as drain-timeout is");
        }
        return rule;
    }
}
