package dev.slipway.protocol.task;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Which of the next workers can be out together, and beside the nodes that are out already. A worker that is in neither
 * collection was not examined.
 *
 * @param nodes any of these may go together
 * @param conflicts by node, why it may not join them
 */
public record CompatibleDrains(List<String> nodes, Map<String, Reason> conflicts) {
    public static final CompatibleDrains UNKNOWN = new CompatibleDrains(List.of(), Map.of());

    /** Returns the reason for a node that may not go beside the others, because of the {@code shared} objects. */
    public static Reason conflict(String node, List<String> others, String why, List<ObjectRef> shared) {
        return Reason.of(ReasonCode.DRAIN_CONFLICT, node + " conflicts with " + MessageText.list(others) + ": " + why)
                .about(Stream.of(
                                Stream.of(ObjectRef.node(node)),
                                shared.stream(),
                                others.stream().map(ObjectRef::node))
                        .flatMap(Function.identity())
                        .toList())
                .withRemedy("nothing is needed: it goes once the conflict ends, or once no other worker is out");
    }
}
