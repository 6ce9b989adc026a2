package dev.slipway.cli.flags;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.spec.AlertGate;
import dev.slipway.contracts.spec.DrainRule;
import dev.slipway.contracts.spec.Gates;
import java.util.List;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class ClusterPolicyFlagsTest {
    private static final Policy FULL = after(
            Policy.NONE,
            "--time-zone Asia/Tokyo --registry mirror.example --pull-secret a --evict-pods e=1 --leave-pods l=1 --waive only-replica --reason why --prometheus https://prom.example --alerts severity=critical --alerts-cluster-label cluster");

    @Test
    void eachFlagSetsItsFieldAndNoneClearsIt() {
        assertThat(Policy.NONE.changesTo(FULL)).hasSize(6);
        assertThat(
                        after(
                                FULL,
                                "--time-zone none --registry none --pull-secret none --evict-pods none --leave-pods none --waive none --prometheus none"))
                .isEqualTo(Policy.NONE);
    }

    @Test
    void aFlagForOnePartKeepsTheOthers() {
        Policy policy = after(FULL, "--wait-for-pods w=1 --alerts none");
        assertThat(policy.drainRules())
                .extracting(DrainRule::summary)
                .containsExactly("leave l=1", "wait w=1", "evict e=1");
        assertThat(policy.alerts()).isEqualTo(new AlertGate("https://prom.example", null, "cluster"));
        assertThatThrownBy(() -> after(Policy.NONE, "--alerts a=b")).hasMessageContaining("need a Prometheus");
    }

    @Test
    void aRolloutsFlagsKeepTheClusterLabelOfItsFile() {
        Gates inTheFile = new Gates(FULL.alerts(), List.of(), null, false);
        assertThat(new HealthFlags().appliedTo(inTheFile).alerts()).isEqualTo(FULL.alerts());
    }

    private static Policy after(Policy before, String flags) {
        return CommandLine.populateCommand(new ClusterPolicyFlags(), flags.split(" "))
                .patchFor(before)
                .appliedTo(before);
    }
}
