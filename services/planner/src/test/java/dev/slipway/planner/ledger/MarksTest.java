package dev.slipway.planner.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.fleet.Node;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.Mark;
import dev.slipway.contracts.token.Outcome;
import dev.slipway.contracts.token.Step;
import dev.slipway.contracts.token.Token;
import dev.slipway.planner.TestNode;
import java.util.List;
import org.junit.jupiter.api.Test;

class MarksTest {

    @Test
    void aLedgerIsRebuiltFromOpenMarksAndKnownTokensAndItsSequenceDoesNotGoBack() {
        List<Node> nodes = List.of(
                new TestNode("open").marked("t1", Step.DRAIN, null).fact(),
                new TestNode("closed")
                        .marked(new Mark(Mark.FORMAT, "other", "t9", 9, 1, Step.CLOSED, true, Outcome.VERIFIED))
                        .fact(),
                new TestNode("known").marked("t2", Step.ACT, null).fact());
        List<Ledger.Entry> known = List.of(
                new Ledger.Entry("t2", 2, "known", "uid-known", Token.Kind.ROLLOUT, "r"),
                new Ledger.Entry("t3", 3, "unopened", "uid-unopened", Token.Kind.ROLLOUT, "r"));

        assertThat(Marks.rebuild(nodes, 3, known).tokens())
                .extracting(Ledger.Entry::id)
                .containsExactlyInAnyOrder("t1", "t2", "t3");
        assertThat(Marks.rebuild(nodes, 3, known).sequence()).isEqualTo(9);
        assertThat(Marks.rebuild(nodes, 12, known).sequence()).isEqualTo(12);
        assertThat(Marks.rebuild(nodes, 3, known).tokens())
                .as("t2 and t3 were granted without counting t1")
                .extracting(Ledger.Entry::holder)
                .containsOnly("unknown");
        assertThat(Marks.rebuild(nodes.subList(1, 3), 3, known).tokens()).isEqualTo(known);
    }
}
