package dev.slipway.inventory.cluster;

import dev.slipway.contracts.Message;
import dev.slipway.contracts.Requester;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.mark.Mark;
import dev.slipway.contracts.mark.TokenOutcome;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Publishes an event for each node whose version has changed, and says whether Slipway changed it. */
final class VersionEvents {
    private VersionEvents() {}

    static List<Message> between(ClusterSnapshot before, ClusterSnapshot after, Instant now) {
        if (before.nodes().equals(after.nodes())) {
            return List.of();
        }
        Map<String, Node> known = before.nodes().stream().collect(Collectors.toMap(Node::name, node -> node));
        List<Message> events = new ArrayList<>();
        for (Node node : after.nodes()) {
            Node earlier = known.get(node.name());
            // A Node that has only just registered has no version yet.
            if (earlier != null
                    && !earlier.kubeletVersion().isEmpty()
                    && !node.kubeletVersion().isEmpty()
                    && !earlier.kubeletVersion().equals(node.kubeletVersion())) {
                boolean outside = !wasOutForRollout(earlier, node);
                events.add(new Event.NodeVersionChanged(
                        after.about(Requester.SLIPWAY, now).onNode(node.name()),
                        node.name() + " went from " + earlier.kubeletVersion() + " to " + node.kubeletVersion()
                                + (outside ? " outside Slipway" : ""),
                        earlier.kubeletVersion(),
                        node.kubeletVersion(),
                        outside));
            }
        }
        return events;
    }

    /** The watch may have missed a whole drain token, which then shows only as another closed mark. What a holder does to a node is not Slipway's work. */
    private static boolean wasOutForRollout(Node before, Node after) {
        Mark mark = after.mark();
        return mark != null
                && mark.claim() == null
                && mark.outcome() != TokenOutcome.RETURNED
                && (!mark.isClosed() || (!mark.equals(before.mark()) && mark.outcome() != TokenOutcome.UNTOUCHED));
    }
}
