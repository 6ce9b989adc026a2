package dev.slipway.planner.budget;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.cluster.Policy;
import dev.slipway.contracts.fleet.Concurrency;
import dev.slipway.contracts.fleet.EtcdVoterStatus;
import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.fleet.Version;
import dev.slipway.contracts.mark.HoldClaim;
import dev.slipway.contracts.rollout.Rollout;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.TestNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class NodeBudgetTest {
    private static final Version TARGET = Version.parse(TestNode.OLD);

    private final List<TestNode> nodes = new ArrayList<>(TestNode.cluster(3, 10));
    private final List<Ledger.Entry> tokens = new ArrayList<>();

    @ParameterizedTest
    @CsvSource({
        "1, , 0, 1",
        "3, , 0, 3",
        "3, , 2, 1",
        "3, , 3, 0",
        "3, , 4, 0",
        "25%, , 0, 2",
        "5%, , 0, 1",
        "5, 2, 0, 2",
        "100%, 30%, 1, 2",
        "2, 5, 0, 2"
    })
    void workersGoUpToTheLimitLessThoseThatAreDown(String asked, String policy, int down, int expected) {
        nodes.reversed().stream().limit(down).forEach(node -> node.ready(false));

        assertThat(grantAll(asked, new Policy(policy == null ? null : Concurrency.parse(policy))))
                .filteredOn(name -> name.startsWith("w"))
                .hasSize(expected);
    }

    @Test
    void noMoreWorkersGoThanTheLedgerHasRoomFor() {
        nodes.addAll(TestNode.cluster(0, 502).subList(10, 502));

        assertThat(grantAll("100%", Policy.NONE))
                .filteredOn(name -> name.startsWith("w"))
                .hasSize(500);
    }

    @Test
    void holdsWithLongHoldersAndReasonsStopBeforeTheLedgerOutgrowsItsAnnotation() {
        nodes.addAll(TestNode.cluster(0, 502).subList(10, 502));
        HoldClaim claim = new HoldClaim("h-0123456789", "h".repeat(253), "r".repeat(200), Duration.ofHours(1), null);

        for (List<String> next = grantAll("100%", Policy.NONE); !next.isEmpty(); next = grantAll("100%", Policy.NONE)) {
            for (String node : next.subList(0, Math.min(next.size(), 30))) {
                tokens.add(new Ledger.Entry(
                        "t-" + node, 1, node, "uid-" + node, Token.Kind.HOLD, claim.hold(), null, claim));
            }
        }

        assertThat(new Ledger("installation", 1, tokens).toJson().length()).isBetween(200 * 1024, 256 * 1024);
    }

    @Test
    void oneServerGoesWhateverIsAsked() {
        assertThat(grantAll("100%", Policy.NONE))
                .filteredOn(name -> name.startsWith("s"))
                .containsExactly("s1");
    }

    @ParameterizedTest
    @EnumSource(names = {"LEARNER", "NOT_A_MEMBER", "UNHEALTHY"})
    void noServerGoesWhileOneIsNoHealthyVoter(EtcdVoterStatus standing) {
        nodes.get(2).voter(standing);

        assertThat(grantAll("1", Policy.NONE)).containsExactly("w1");
    }

    @Test
    void aNodeThatIsOutByACordonMayItselfGo() {
        nodes.get(1).cordoned(true);

        assertThat(grantAll("1", Policy.NONE)).containsExactly("s2", "w1");
    }

    @Test
    void aNodeHasOneTokenAtMost() {
        tokens.add(new Ledger.Entry("t1", 1, "w1", "uid-w1", Token.Kind.ROLLOUT, "r", null, null));

        assertThat(grantAll("2", Policy.NONE)).containsExactly("s1", "w2");
    }

    @Test
    void aTokenForANodeThatIsNotInViewCountsInBothClasses() {
        tokens.add(new Ledger.Entry("t1", 1, "new", "uid-new", Token.Kind.ROLLOUT, "r", null, null));

        assertThat(grantAll("1", Policy.NONE)).isEmpty();
    }

    private List<String> grantAll(String workers, Policy policy) {
        List<Node> facts = nodes.stream().map(TestNode::fact).toList();
        ClusterWithNodes view = ClusterWithNodes.of(
                        TestNode.describe(facts, policy, null), facts, PasswordStatus.UNKNOWN)
                .orElseThrow();
        NodeBudget budget = NodeBudget.of(view, tokens, Rollout.Baseline.NONE, Concurrency.parse(workers));
        List<String> granted = new ArrayList<>();
        for (Node node : facts) {
            if (budget.grant(node, new TokenPurpose.ForRollout(RolloutSpec.of(new Action.Upgrade(TARGET, null))))
                    instanceof GrantVerdict.Granted verdict) {
                granted.add(node.name());
                budget = budget.remainingAfter(verdict);
            }
        }
        return granted;
    }
}
