package dev.slipway.executor.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.Reason;
import dev.slipway.contracts.ReasonCode;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** However a drain ends, its detached pods are put back first. */
class SurgeUndoTest {
    private final ModelNode node = new ModelNode();

    SurgeUndoTest() {
        node.drain = new DrainProgress.ReadyToDetach(List.of(new PodVersion(ObjectRef.pod("shop", "web-1"), "7")));
        while (!node.surgedPods) {
            assertThat(node.result()).isEmpty();
        }
        node.drain = new DrainProgress.Waiting(Reason.of(ReasonCode.REPLACEMENT_PENDING, "starting"));
        node.run();
        node.calls.clear();
    }

    @Test
    void afterACrashAndAnAbort() {
        node.crash();
        node.recall();
        node.run();
        assertThat(node.writes()).containsExactly("mark closing", "reattach", "mark closed");
    }

    @Test
    void atTheTimeoutWithoutWaitingForThePlanner() {
        assertThat(node.runAfter(Duration.ofHours(1))).isInstanceOf(NodeAction.Fail.class);
        assertThat(node.writes()).containsExactly("reattach");
    }

    @Test
    void whenTheCordonIsLifted() {
        node.cordoned = false;
        assertThat(node.run()).isInstanceOf(NodeAction.Fail.class);
        assertThat(node.writes()).containsExactly("reattach");
    }

    @Test
    void whenTheNodeIsDeleted() {
        node.exists = false;
        assertThat(node.run()).isInstanceOf(NodeAction.Done.class);
        assertThat(node.writes()).containsExactly("reattach");
    }
}
