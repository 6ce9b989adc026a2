package dev.slipway.inventory.fleet;

import dev.slipway.contracts.Reason;
import dev.slipway.contracts.fleet.Node;
import java.util.List;

/** What the watch of a cluster's Nodes shows at one moment. */
public sealed interface Sighting {

    /** All of its Nodes. Their revisions mean nothing yet. */
    record Seen(List<Node> nodes) implements Sighting {}

    record Lost(Reason reason) implements Sighting {}

    /** The watch has neither started nor failed. */
    record Pending() implements Sighting {}
}
