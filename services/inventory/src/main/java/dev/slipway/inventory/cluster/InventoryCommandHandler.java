package dev.slipway.inventory.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.cluster.Cluster;
import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.cluster.PolicyPatch;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.event.EventContext;
import dev.slipway.contracts.fleet.CloneDetection;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.inventory.cluster.ClusterSnapshot.Profile;
import dev.slipway.protocol.command.CommandAdmission;
import dev.slipway.protocol.command.InventoryCommand;
import dev.slipway.protocol.command.InventoryCommand.RegisterCluster;
import dev.slipway.protocol.command.InventoryCommand.RemoveCluster;
import dev.slipway.protocol.command.InventoryCommand.UpdateCluster;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Applies each command to a cluster's snapshot, which is null while the cluster is not in the inventory. */
public final class InventoryCommandHandler {
    static final int MAX_LABELS = 64;

    private static final Reason TOO_MANY_LABELS =
            Reason.of(ReasonCode.INVALID_REQUEST, "a cluster may have " + MAX_LABELS + " labels at most");

    private InventoryCommandHandler() {}

    /**
     * Adds a cluster, or refreshes a known one.
     *
     * @param server is called only if the watch shows that the credentials work
     * @param newCredentials whether they differ from the stored ones
     * @param watchState the state of a watch that uses the command's credentials
     */
    public static InventoryDecision register(
            @Nullable ClusterSnapshot known,
            RegisterCluster command,
            Supplier<String> server,
            boolean newCredentials,
            NodeWatchState watchState,
            Instant now) {
        if (known != null
                && watchState instanceof NodeWatchState.Seen(List<Node> offered)
                && !known.cluster().server().equals(server.get())) {
            Optional<Reason> clone = CloneDetection.refusal(known.cluster().name(), known.nodes(), offered);
            if (clone.isPresent()) {
                return refuse(known, command, clone.get(), now);
            }
        }
        if (known != null && !known.cluster().name().equals(command.name())) {
            return refuse(known, command, ClusterNaming.alreadyAdded(known.cluster()), now);
        }
        Map<String, String> labels =
                new HashMap<>(known == null ? Map.of() : known.cluster().labels());
        labels.putAll(command.labels());
        if (labels.size() > MAX_LABELS) {
            return refuse(known, command, TOO_MANY_LABELS, now);
        }
        Policy policy;
        try {
            policy = patched(known == null ? Policy.NONE : known.cluster().policy(), command.policy());
        } catch (IllegalArgumentException e) {
            return refuse(known, command, invalid(e), now);
        }
        return switch (watchState) {
            case NodeWatchState.Pending() -> refuse(known, command, CommandAdmission.expired("inventory"), now);
            case NodeWatchState.Lost(Reason reason) -> refuse(known, command, reason, now);
            case NodeWatchState.Seen(List<Node> nodes) -> {
                var profile = new Profile(command.name(), server.get(), labels, policy);
                yield known == null
                        ? add(command, profile, nodes, now)
                        : refresh(known, command, profile, newCredentials, nodes, now);
            }
        };
    }

    public static InventoryDecision update(@Nullable ClusterSnapshot known, UpdateCluster command, Instant now) {
        if (known == null) {
            return notFound(command, now);
        }
        Cluster cluster = known.cluster();
        Map<String, String> labels = new HashMap<>(cluster.labels());
        command.removeLabels().forEach(labels::remove);
        labels.putAll(command.setLabels());
        if (labels.size() > MAX_LABELS) {
            return refuse(known, command, TOO_MANY_LABELS, now);
        }
        Policy policy;
        try {
            policy = patched(cluster.policy(), command.policy());
        } catch (IllegalArgumentException e) {
            return refuse(known, command, invalid(e), now);
        }
        var profile = new Profile(requireNonNullElse(command.name(), cluster.name()), cluster.server(), labels, policy);
        ClusterSnapshot next = known.revise(profile, known.nodes(), cluster.problem());
        List<String> changed = differences(known.profile(), profile);
        if (changed.isEmpty()) {
            return accept(known, next, command, cluster.name() + " already has these settings", List.of(), now);
        }
        String message = cluster.name() + " has " + inFull(changed);
        return accept(
                known,
                next,
                command,
                message,
                List.of(new Event.ClusterUpdated(about(next, command, now), message)),
                now);
    }

    public static InventoryDecision remove(@Nullable ClusterSnapshot known, RemoveCluster command, Instant now) {
        if (known == null) {
            return notFound(command, now);
        }
        EventContext about = about(known, command, now);
        String message = about.subject() + " was removed from the inventory; the cluster itself was not touched";
        long revision = known.cluster().revision() + 1;
        return new InventoryDecision(
                null,
                List.of(
                        new Event.ClusterRemoved(about, message),
                        InventoryAnswers.accept(command, about, message, revision)));
    }

    private static InventoryDecision add(RegisterCluster command, Profile profile, List<Node> nodes, Instant now) {
        ClusterSnapshot first = ClusterSnapshot.first(command.clusterId(), profile, nodes, now);
        String message = command.name() + " was added with " + MessageText.count(nodes.size(), "node");
        return accept(
                null,
                first,
                command,
                message,
                List.of(new Event.ClusterAdded(about(first, command, now), message)),
                now);
    }

    /** Every run in standalone mode does this, so there is an event only if something differs. */
    private static InventoryDecision refresh(
            ClusterSnapshot known,
            RegisterCluster command,
            Profile profile,
            boolean newCredentials,
            List<Node> nodes,
            Instant now) {
        ClusterSnapshot next = known.revise(profile, nodes, null);
        List<String> changed = differences(known.profile(), profile);
        if (newCredentials) {
            changed.add("new credentials");
        }
        String message = command.name() + " was added again" + (changed.isEmpty() ? "" : ", with " + inFull(changed));
        List<Message> events = new ArrayList<>(known.connectionEvents(next, now));
        events.addAll(VersionEvents.between(known, next, now));
        if (!changed.isEmpty()) {
            events.add(new Event.ClusterUpdated(about(next, command, now), message));
        }
        return accept(known, next, command, message, events, now);
    }

    /** The patch is applied here and not by the sender, so that two concurrent changes do not undo each other. */
    private static Policy patched(Policy policy, @Nullable PolicyPatch patch) {
        return patch == null ? policy : patch.appliedTo(policy);
    }

    private static Reason invalid(IllegalArgumentException e) {
        return Reason.of(ReasonCode.INVALID_REQUEST, String.valueOf(e.getMessage()));
    }

    private static List<String> differences(Profile before, Profile after) {
        List<String> changed = new ArrayList<>();
        if (!before.name().equals(after.name())) {
            changed.add("the new name " + after.name());
        }
        if (!before.server().equals(after.server())) {
            changed.add("the new address " + after.server());
        }
        if (!before.labels().equals(after.labels())) {
            changed.add("new labels");
        }
        if (!before.policy().equals(after.policy())) {
            List<String> changes = before.policy().changesTo(after.policy());
            changed.add("a new policy" + (changes.isEmpty() ? "" : " (" + String.join("; ", changes) + ")"));
        }
        return changed;
    }

    /** Lists every item, where {@link MessageText#list} would leave some out. */
    private static String inFull(List<String> changed) {
        return changed.size() == 1
                ? changed.getFirst()
                : String.join(", ", changed.subList(0, changed.size() - 1)) + " and " + changed.getLast();
    }

    private static InventoryDecision accept(
            @Nullable ClusterSnapshot known,
            ClusterSnapshot next,
            InventoryCommand command,
            String message,
            List<Message> events,
            Instant now) {
        List<Message> messages = new ArrayList<>(events);
        messages.addAll(BudgetSnapshotEvents.between(known, next, now));
        messages.add(InventoryAnswers.accept(
                command, about(next, command, now), message, next.cluster().revision()));
        return new InventoryDecision(next, messages);
    }

    private static InventoryDecision notFound(InventoryCommand command, Instant now) {
        String message = "no cluster with the id " + command.partitionKey() + " is in the inventory";
        return refuse(null, command, Reason.of(ReasonCode.CLUSTER_NOT_FOUND, message), now);
    }

    private static InventoryDecision refuse(
            @Nullable ClusterSnapshot known, InventoryCommand command, Reason reason, Instant now) {
        return new InventoryDecision(known, List.of(InventoryAnswers.refuse(command, known, reason, now)));
    }

    private static EventContext about(ClusterSnapshot snapshot, InventoryCommand command, Instant now) {
        return snapshot.about(command.header().requester(), now);
    }
}
