package dev.slipway.contracts.rules;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.Validation;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.fleet.Version;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the installation requires of all work, whoever starts it.
 *
 * @param concurrencyPerLabel for each label key, how many clusters with the same value may be worked on at once
 * @param requireReason whether starting, changing or continuing work needs a reason
 * @param requireApproval whether each rollout and campaign waits for the approval of someone other than its requester
 * @param endOfLife by minor, such as {@code v1.35}, the dates that replace those of the Kubernetes project
 */
@MessageType(value = "fleet.settings.v1", on = Topic.FLEET)
public record FleetSettings(
        Map<String, Integer> concurrencyPerLabel,
        boolean requireReason,
        boolean requireApproval,
        Map<String, LocalDate> endOfLife)
        implements StateRecord {
    public static final FleetSettings NONE = new FleetSettings(Map.of(), false, false, Map.of());

    public FleetSettings {
        concurrencyPerLabel = Validation.limitsPerLabel(concurrencyPerLabel);
        Validation.atMost(100, "dates for the end of life", List.copyOf(endOfLife.keySet()))
                .forEach(Version::checkMinorName);
        endOfLife = Map.copyOf(endOfLife);
    }

    @Override
    public String key() {
        return FleetRules.OWNER + "/settings";
    }

    /** Returns the cluster's value of each limited label. The clusters that lack a label share the empty value. */
    public Map<String, String> limitedLabelsOf(Cluster cluster) {
        return concurrencyPerLabel.keySet().stream()
                .collect(Collectors.toMap(key -> key, key -> cluster.labels().getOrDefault(key, "")));
    }

    /** Describes each setting that is not the default, in one phrase. */
    public List<String> describe() {
        return Stream.of(
                        new TreeMap<>(concurrencyPerLabel)
                                .entrySet().stream()
                                        .map(limit -> MessageText.count(limit.getValue(), "cluster")
                                                + " at a time for each value of the label " + limit.getKey()),
                        Stream.of("work needs a reason").filter(unused -> requireReason),
                        Stream.of("work needs a second person's approval").filter(unused -> requireApproval),
                        new TreeMap<>(endOfLife)
                                .entrySet().stream().map(end -> end.getKey() + " is supported until " + end.getValue()))
                .flatMap(Function.identity())
                .toList();
    }

    /** Nobody approves an amendment, so work that needs approval may have only its timeouts changed. */
    public Optional<Reason> refusalOfAmendment(boolean changesOnlyTimeouts) {
        return !requireApproval || changesOnlyTimeouts
                ? Optional.empty()
                : Optional.of(Reason.of(
                                ReasonCode.FORBIDDEN,
                                "this installation needs a second person's approval of all work, so an amendment may change only timeouts")
                        .withRemedy("abort the work and start it again with the new values, for someone to approve"));
    }

    /** Returns why this person may not approve the requester's work, if they may not. */
    public Optional<Reason> refusalOfApproval(Requester approver, Requester requester) {
        if (!requireApproval || (!approver.unverified() && !approver.name().equals(requester.name()))) {
            return Optional.empty();
        }
        return Optional.of(Reason.of(
                        ReasonCode.FORBIDDEN,
                        approver.unverified()
                                ? "this installation needs to know who approves, and the sender is unverified"
                                : approver.name()
                                        + " asked for this work, and this installation needs someone else to approve it")
                .withRemedy("have another operator approve it, with their own API token or sign-in"));
    }
}
