package dev.slipway.executor.eviction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.contracts.ObjectRef;
import dev.slipway.contracts.ReasonCode;
import dev.slipway.contracts.fleet.Selector;
import dev.slipway.contracts.rollout.DrainOptions;
import dev.slipway.executor.eviction.PodFacts.Owner;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvictionsTest {
    private static final Instant NOW = Instant.EPOCH;

    private final List<PodFacts> pods = List.of(pod("a", "uid-a"), pod("b", "uid-b"), pod("c", "uid-c"));
    private final Evictions evictions = new Evictions(pods);

    @ParameterizedTest
    @CsvSource({
        // owner, emptyDir, finished, evictUnmanaged, protectEmptyDir, fate
        "OTHER_CONTROLLER, false, false, false, true, goes",
        "OTHER_CONTROLLER, true, false, false, false, goes",
        "OTHER_CONTROLLER, true, false, true, true, blocks",
        "DAEMON_SET, true, false, true, true, stays",
        "DAEMON_SET, false, true, false, false, goes",
        "KUBELET, true, false, false, true, stays",
        "SLIPWAY, false, true, true, false, stays",
        "NOBODY, false, false, false, false, blocks",
        "NOBODY, false, false, true, false, goes",
        "NOBODY, true, true, false, true, goes"
    })
    void sortsPodsAsKubectlDoes(
            Owner owner,
            boolean emptyDir,
            boolean finished,
            boolean evictUnmanaged,
            boolean protectEmptyDir,
            String fate) {
        List<PodFacts> one = List.of(
                new PodFacts(ObjectRef.pod("shop", "p"), "uid", Map.of(), owner, emptyDir, finished, false, true));
        boolean blocks = Blockers.among(
                        one, new DrainOptions(true, Duration.ofMinutes(1), evictUnmanaged, protectEmptyDir))
                .isPresent();

        assertThat(
                        blocks
                                ? "blocks"
                                : new Evictions(one).due(one, List.of(), NOW).isEmpty() ? "stays" : "goes")
                .isEqualTo(fate);
    }

    @Test
    void aRefusedPodIsDueAsSoonAsItsBudgetHasRoomAndNoMoreThanThat() {
        refuseAll(budget("1", 0));

        assertThat(evictions.due(pods, budget("1", 0), NOW)).isEmpty();
        assertThat(evictions.due(pods, budget("2", 0), NOW)).isEmpty();
        assertThat(evictions.due(pods, budget("3", 2), NOW)).isEqualTo(pods.subList(0, 2));
        assertThat(evictions.due(pods, List.of(), NOW))
                .as("the budget was deleted")
                .isEqualTo(pods);
    }

    @Test
    void aStatusThatWasWrongOnceIsNotTriedAgainUntilTheFallback() {
        refuseAll(budget("1", 1));

        assertThat(evictions.due(pods, budget("1", 1), NOW.plusMillis(4999))).isEmpty();
        assertThat(evictions.due(pods, budget("1", 1), NOW.plusSeconds(5))).isEqualTo(pods);
    }

    @Test
    void theWaitNamesThePodsAndTheBudget() {
        refuseAll(List.of());
        evictions.accepted(pods.getFirst());

        assertThat(evictions.holdup(pods, budget("1", 0)).orElseThrow().message())
                .isEqualTo("PodDisruptionBudget shop/web holds pods shop/b and shop/c: it needs 3 healthy and has 2");
        assertThat(evictions.holdup(pods, List.of()).orElseThrow().message())
                .isEqualTo("pod shop/b cannot be evicted yet: the server's words");
    }

    @Test
    void theDrainEndsWhenItsOwnPodsAreGoneWhoeverHasTheirNames() {
        pods.forEach(evictions::accepted);
        assertThat(evictions.holdup(pods, List.of()).orElseThrow().code()).isEqualTo(ReasonCode.PODS_TERMINATING);

        List<PodFacts> successors = List.of(pod("a", "another-uid"));
        assertThat(evictions.due(successors, List.of(), NOW)).isEmpty();
        assertThat(evictions.holdup(successors, List.of())).isEmpty();
    }

    private void refuseAll(List<BudgetFacts> budgets) {
        pods.forEach(pod -> evictions.refused(pod, true, "the server's words", budgets, NOW));
    }

    private static List<BudgetFacts> budget(String version, int allowed) {
        return List.of(
                new BudgetFacts(
                        new ObjectRef("PodDisruptionBudget", "elsewhere", "all"), "0", Selector.EVERYTHING, 9, 9, 0),
                new BudgetFacts(
                        new ObjectRef("PodDisruptionBudget", "shop", "web"),
                        version,
                        Selector.parse("app=web"),
                        allowed,
                        2,
                        3));
    }

    private static PodFacts pod(String name, String uid) {
        return new PodFacts(
                ObjectRef.pod("shop", name),
                uid,
                Map.of("app", "web"),
                Owner.OTHER_CONTROLLER,
                false,
                false,
                false,
                true);
    }
}
