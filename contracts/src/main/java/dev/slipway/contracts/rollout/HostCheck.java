package dev.slipway.contracts.rollout;

import dev.slipway.contracts.GenerateBuilder;
import dev.slipway.contracts.MessageType;
import dev.slipway.contracts.StateRecord;
import dev.slipway.contracts.Topic;
import dev.slipway.contracts.fleet.HostFacts;
import dev.slipway.contracts.fleet.Version;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The latest check of a node's host. An upgrade makes one before it cordons the node, and an operator can ask for one.
 *
 * @param kubeletVersion the version that the node ran at the time
 * @param checkedAt absent until the first check has ended
 * @param pending whether a check that an operator asked for has yet to end
 * @param facts absent if the check found none
 * @param pulledFor the release whose images the node had pulled by then
 * @param findings what speaks against any upgrade of this host, or why there are no facts
 */
@MessageType(value = "host.check.v1", on = Topic.ROLLOUTS)
@GenerateBuilder
public record HostCheck(
        String clusterId,
        String node,
        String nodeUid,
        String kubeletVersion,
        @Nullable Instant checkedAt,
        boolean pending,
        @Nullable HostFacts facts,
        @Nullable Version pulledFor,
        List<Finding> findings)
        implements StateRecord {

    public HostCheck {
        findings = List.copyOf(findings);
    }

    @Override
    public String key() {
        return clusterId + "/hosts/" + node;
    }
}
